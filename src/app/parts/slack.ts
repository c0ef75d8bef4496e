import { z } from 'zod';
import type { Bot } from '../../bot/slack/bot.ts';
import type { SlackChannel } from '../../channels/slack/channel.ts';
import { EVENTS_PATH } from '../../channels/slack/manifest.ts';
import type { SlackSettings, Workspace } from '../../channels/slack/workspace.ts';
import { parseAddress } from '../../gate/address.ts';
import type { Channel } from '../../gate/channel.ts';
import { DeliveryFault, InvalidConfigError } from '../../gate/errors.ts';
import type { Part, PartContext } from '../part.ts';
import { HttpUrlSetting, type Settings } from '../settings.ts';

const PACE_ADVICE = 'must be a number above 0';

function readSlackSettings(settings: Settings): SlackSettings | undefined {
  const read = settings.read({
    SLACK_BOT_TOKEN: z
      .string()
      .regex(/^xoxb-[\w-]+$/, 'must be the Bot User OAuth Token, which starts with xoxb-')
      .optional(),
    SLACK_APP_TOKEN: z
      .string()
      .regex(/^xapp-[\w-]+$/, 'must be an app-level token, which starts with xapp-')
      .optional(),
    SLACK_SIGNING_SECRET: z.string().optional(),
    SLACK_API_URL: HttpUrlSetting.default('https://slack.com/api/'),
    SLACK_POSTS_PER_SECOND: z.coerce.number(PACE_ADVICE).positive(PACE_ADVICE).default(1),
  });
  const { SLACK_BOT_TOKEN: botToken, SLACK_APP_TOKEN: appToken, SLACK_SIGNING_SECRET: signingSecret } = read;
  if (!botToken && !appToken && !signingSecret) return undefined;
  if (!botToken || (!appToken && !signingSecret)) {
    throw new InvalidConfigError(
      'Slack needs SLACK_BOT_TOKEN, with SLACK_APP_TOKEN for Socket Mode or SLACK_SIGNING_SECRET for HTTP. ' +
        '`human-gate manifest` says where to find them.',
    );
  }
  const apiUrl = read.SLACK_API_URL.replace(/\/*$/, '/');
  return { botToken, appToken, signingSecret, apiUrl, postsPerSecond: read.SLACK_POSTS_PER_SECOND };
}

export function createPart({ settings, coreSettings, core, desk, serving }: PartContext): Part | undefined {
  const slack = readSlackSettings(settings);
  if (!slack) return undefined;
  const stopping = new AbortController();
  let opening: Promise<Workspace> | undefined;
  let making: Promise<Bot> | undefined;

  const workspace = (): Promise<Workspace> =>
    (opening ??= import('../../channels/slack/workspace.ts').then(({ openWorkspace }) =>
      openWorkspace(slack, desk, core.log, stopping.signal),
    ));
  const bot = (): Promise<Bot> =>
    (making ??= import('../../bot/slack/bot.ts').then(async ({ createBot }) => createBot(await workspace())));
  const loaded = async (): Promise<SlackChannel> =>
    (await import('../../channels/slack/channel.ts')).createChannel(await workspace());
  const threadReader = (): Promise<typeof import('../../bot/slack/catch-up.ts')> =>
    import('../../bot/slack/catch-up.ts');
  const socketRefusal = async (): Promise<string | undefined> => (await making)?.socket()?.refusal();

  const channel: Channel = {
    name: 'slack',
    accepts: (address) => parseAddress(address).kind === 'slack',
    async present(view, sending) {
      // Nobody could answer the card.
      const refusal = await socketRefusal();
      if (refusal) throw new DeliveryFault(refusal, { permanent: true });
      const receipt = await (await loaded()).present(view, sending);
      // The card of an interrupted attempt may have been answered while no receipt led to its thread.
      if (sending.retry) void channel.catchUp?.({ ...view, receipt: receipt ?? undefined }).catch(() => {});
      return receipt;
    },
    update: async (view) => (await loaded()).update(view),
    recover: async (view) => (await loaded()).recover(view),
    remind: async (view) => (await loaded()).remind(view),
    lookUp: async (name) => (await loaded()).lookUp(name),
    addressee: async (address) => (await loaded()).addressee(address),
    members: async (address, enough) => (await loaded()).members(address, enough),
    catchUp: async (view) => (await threadReader()).catchUpOnDelivery(await workspace(), view),
    hearRefusals: async (view) => (await threadReader()).readRefusals(await workspace(), view),
  };

  const { signingSecret } = slack;
  return {
    channel,
    ...(signingSecret && {
      routes: async () =>
        (await import('../../bot/slack/signed-http.ts')).signedRoutes(
          (await bot()).app,
          signingSecret,
          core.log,
        ),
    }),

    async start() {
      await (await bot()).start();
      // Inside an agent it is a fault of this channel only, so that the fallback still runs.
      const refusal = await socketRefusal();
      if (refusal && serving) throw new InvalidConfigError(refusal);
    },

    async stop() {
      await (await making)?.stop();
      stopping.abort();
    },

    async banner() {
      const { describeIdentity } = await import('../../channels/slack/check.ts');
      const socket = (await bot()).socket()?.state();
      const base = socket ? '' : await desk.publicUrl().catch(() => '');
      const hearing = socket ? `Socket Mode (${socket})` : `signed HTTP at ${base}${EVENTS_PATH}`;
      return [`Slack: ${hearing}. ${await describeIdentity(await workspace())}`];
    },

    async check() {
      const { HUMAN_GATE_CHANNEL: main, HUMAN_GATE_FALLBACK: fallback } = coreSettings;
      const { checkSlack } = await import('../../channels/slack/check.ts');
      return checkSlack(await workspace(), [main ?? [], fallback ?? []].flat());
    },
  };
}
