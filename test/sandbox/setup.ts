import { App, LogLevel } from '@slack/bolt';
import { WebClient } from '@slack/web-api';
import { onTestFinished } from 'vitest';
import { startSandbox, type Sandbox, type SandboxOptions } from '../../src/sandbox/index.ts';

const quiet = {
  debug() {},
  info() {},
  warn() {},
  error() {},
  setLevel() {},
  setName() {},
  getLevel: () => LogLevel.ERROR,
};

/** A sandbox whose clocks cannot trip on a busy machine, and a client that never retries. */
export async function openSandbox(options: SandboxOptions = {}) {
  const timing = { ackMs: 60_000, triggerMs: 60_000, rateLimitSpeed: Infinity, ...options.timing };
  const sandbox = await startSandbox({ ...options, timing });
  onTestFinished(() => sandbox.close());
  const client = new WebClient(sandbox.slack.botToken, {
    slackApiUrl: sandbox.slack.apiUrl,
    retryConfig: { retries: 0 },
    rejectRateLimitedCalls: true,
    logger: quiet,
  });
  return {
    ...sandbox,
    client,
    channel: sandbox.slack.channel('outreach-review').id,
    ana: sandbox.slack.person('ana'),
  };
}

/** Real Bolt, set up from the sandbox's settings alone. */
export async function startBolt({ env, slack }: Sandbox) {
  const app = new App({
    token: env.SLACK_BOT_TOKEN!,
    clientOptions: { slackApiUrl: env.SLACK_API_URL! },
    logger: quiet,
    deferInitialization: true,
    ...(env.SLACK_APP_TOKEN
      ? { socketMode: true, appToken: env.SLACK_APP_TOKEN }
      : { signingSecret: env.SLACK_SIGNING_SECRET! }),
  });
  await app.init();
  const server: any = await app.start({ port: 0, host: '127.0.0.1' });
  if (!env.SLACK_APP_TOKEN) slack.requestUrl = `http://127.0.0.1:${server.address().port}/slack/events`;
  onTestFinished(async () => {
    await app.stop().catch(() => {});
  });
  return app;
}

export const plain = (text: string) => ({ type: 'plain_text' as const, text });
export const section = (text: string, more = {}) => ({
  type: 'section',
  text: { type: 'mrkdwn', text, ...more },
});
export const option = (text: string) => ({ text: plain(text), value: text.toLowerCase() });
export const buttons = (...labels: string[]) => ({
  type: 'actions',
  elements: labels.map((label) => ({
    type: 'button',
    text: plain(label),
    action_id: label.toLowerCase(),
    value: 'r1',
  })),
});
export const input = (label: string, element = {}, block = {}) => ({
  type: 'input',
  block_id: label.toLowerCase(),
  label: plain(label),
  element: { type: 'plain_text_input', action_id: 'value', ...element },
  ...block,
});
export const modal = (title: string, blocks: object[], more = {}): any => ({
  type: 'modal',
  callback_id: 'form',
  title: plain(title),
  submit: plain('Send'),
  blocks,
  ...more,
});
export const literal = (text: string) => ({
  type: 'rich_text',
  elements: [{ type: 'rich_text_preformatted', elements: [{ type: 'text', text }] }],
});

/** A card with two buttons, and an app whose Edit button can be made to open a view. */
export async function withCard(options: SandboxOptions = {}) {
  const sandbox = await openSandbox(options);
  const app = await startBolt(sandbox);
  await sandbox.client.chat.postMessage({
    channel: '#outreach-review',
    text: 'Review',
    blocks: [section('*Draft*'), buttons('Approve', 'Edit')],
  });
  const card = await sandbox.slack.waitForMessage({ button: 'Approve' });
  const opens = (view: object) =>
    app.action('edit', async ({ ack, body, client }: any) => {
      await ack();
      await client.views.open({ trigger_id: body.trigger_id, view });
    });
  return { ...sandbox, app, card, opens };
}

/** Slack's error code, or `ok`. */
export const outcome = (call: Promise<unknown>) =>
  call.then(
    () => 'ok',
    (error) => error.data?.error ?? error.statusCode ?? error.code,
  );
