import { InvalidArgumentError, type Command } from 'commander';
import { creationLink, EVENTS_PATH, manifestOf } from '../../channels/slack/manifest.ts';
import { InvalidRequestError } from '../../gate/errors.ts';
import { outputOption, print, printJson, tell, type OutputFlags } from '../output.ts';

interface Flags extends OutputFlags {
  name: string;
  http?: string | true;
}

export function define(command: Command): void {
  command
    .option('--name <name>', "the app's name in Slack", readName, 'Human Gate')
    .option(
      '--http [url]',
      "use signed HTTP instead of Socket Mode, at the gate's public URL (default: HUMAN_GATE_PUBLIC_URL)",
    )
    .addOption(outputOption())
    .addHelpText('after', '\nThe manifest goes to standard output and the steps to standard error.')
    .action(({ name, http, output }: Flags) => {
      const requestUrl =
        http === undefined
          ? undefined
          : requestUrlOf(http === true ? process.env['HUMAN_GATE_PUBLIC_URL'] : http);
      const manifest = manifestOf(name, requestUrl);
      const link = creationLink(manifest);
      const steps = stepsFor(name, requestUrl);
      if (output === 'json') return printJson({ manifest, link, steps });
      print(JSON.stringify(manifest, undefined, 2));
      tell(`\n${link}\n`);
      for (const [index, step] of steps.entries()) tell(`${index + 1}. ${step}`);
    });
}

function stepsFor(name: string, requestUrl: string | undefined): string[] {
  const transport = requestUrl
    ? [
        'Under Basic Information, copy the Signing Secret into .env as SLACK_SIGNING_SECRET.',
        `Start \`human-gate serve\`. Under Event Subscriptions, press Retry beside ${requestUrl} until it is verified.`,
      ]
    : [
        'Under Basic Information, App-Level Tokens, generate a token with the connections:write scope. Put it (xapp-…) in .env as SLACK_APP_TOKEN.',
      ];
  return [
    'Open the link, pick your workspace and press Create. Or paste the manifest at https://api.slack.com/apps.',
    'Under Install App, install it. Put the Bot User OAuth Token (xoxb-…) in .env as SLACK_BOT_TOKEN.',
    ...transport,
    `In each channel that takes reviews, type /invite @${name}.`,
    "Run `human-gate doctor`, then try it: echo 'Hello' | human-gate ask - --level all --channel '#your-channel'",
  ];
}

function readName(text: string): string {
  const name = text.trim();
  if (name.length > 0 && name.length <= 35) return name;
  throw new InvalidArgumentError('Slack takes a name of 1 to 35 characters.');
}

function requestUrlOf(base = ''): string {
  const url = URL.canParse(base) ? new URL(base) : undefined;
  if (url?.protocol !== 'https:') {
    throw new InvalidRequestError(
      'Slack sends requests only to https. Give the public URL, as in --http https://gate.example.com, or set HUMAN_GATE_PUBLIC_URL.',
    );
  }
  const path = url.pathname.replace(/\/+$/, '');
  return url.origin + (path.endsWith(EVENTS_PATH) ? path : path + EVENTS_PATH);
}
