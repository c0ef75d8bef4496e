import type { Channel } from '../gate/channel.ts';
import { inspectContent } from '../gate/content/checks/inspect-content.ts';
import { createRunner } from '../gate/delivery/run-work.ts';
import { DeliveryFault, InvalidConfigError, StoreUnavailableError } from '../gate/errors.ts';
import { SILENT, type Log } from '../gate/log.ts';
import { ANNOUNCE_LANE, channelLanes, DEADLINE_LANE } from '../gate/review/due-work.ts';
import type { Core } from '../gate/service/core.ts';
import { createDesk } from '../gate/service/desk.ts';
import { reviewsFor } from '../gate/service/reviews.ts';
import { createWaiting, type Waiting } from '../gate/service/waiting.ts';
import type { Environment, GateConfig } from './config.ts';
import { serverUrl, loadWorkingTime, openStore, readCoreSettings } from './core-settings.ts';
import type { HttpServer } from './http-server.ts';
import type { CreatePart, Part, PartContext } from './part.ts';
import { createPart as api } from './parts/api.ts';
import { createPart as email } from './parts/email.ts';
import { createPart as inbox } from './parts/inbox.ts';
import { createPart as metrics } from './parts/metrics.ts';
import { createPart as pages } from './parts/pages.ts';
import { createPart as retention } from './parts/retention.ts';
import { createPart as slack } from './parts/slack.ts';
import { createPart as webhook } from './parts/webhook.ts';
import { createSettings } from './settings.ts';

/** A gate in this process. Opening one only opens the store; the rest starts when it is asked for, once. */
export interface Runtime extends PartContext {
  parts: Part[];
  waiting: Waiting;
  /** Runs deliveries, deadlines and the other jobs. */
  startWorkers(): Promise<void>;
  /** Starts the listener and the bots, so that people can answer. */
  startListening(): Promise<HttpServer>;
  close(): Promise<void>;
}

export interface RuntimeOptions {
  config?: GateConfig;
  environment?: Environment;
  log?: Log;
  serving?: boolean;
  /** False for a process that leaves the listener to others. */
  listens?: boolean;
}

export async function openRuntime(options: RuntimeOptions = {}): Promise<Runtime> {
  const { config = {}, environment = process.env, log = SILENT, serving = false, listens = true } = options;
  const settings = createSettings(config, environment);
  const coreSettings = readCoreSettings(settings);
  const { HUMAN_GATE_INTERNAL_DOMAINS: internalDomains, HUMAN_GATE_PUBLIC_URL: explicitUrl } = coreSettings;
  const ownChannels = checkChannels(config.channels);
  const nextWorkingTime = await loadWorkingTime(coreSettings);
  const store = await openStore(coreSettings, log);

  const core: Core = {
    store,
    channels: [],
    policy: {
      deliveryWindow: coreSettings.HUMAN_GATE_DELIVERY_WINDOW,
      internalDomains,
      inspect: (content, recipients) => inspectContent(content, { internalDomains, recipients }),
    },
    defaults: {
      channel: coreSettings.HUMAN_GATE_CHANNEL,
      fallback: coreSettings.HUMAN_GATE_FALLBACK,
      timeout: coreSettings.HUMAN_GATE_TIMEOUT,
    },
    log,
    now: () => Date.now(),
    nextWorkingTime,
    announces: false,
    listeners: new Set(),
  };
  const waiting = createWaiting(core);
  const desk = createDesk(core, { secret: coreSettings.HUMAN_GATE_SECRET, publicUrl });
  const context: PartContext = {
    settings,
    coreSettings,
    core,
    desk,
    serving,
    reviewsFor: (caller) => reviewsFor(core, waiting, caller),
  };
  const parts: Part[] = [];
  let closing: Promise<void> | undefined;

  /** Runs `start` once, or again after it has failed. */
  function started<T>(start: () => Promise<T>): { (): Promise<T>; settled(): Promise<T | undefined> } {
    let running: Promise<T> | undefined;
    const ensure = (): Promise<T> => {
      if (closing && !running) return Promise.reject(new StoreUnavailableError('The gate has been closed.'));
      return (running ??= start().catch((error: unknown) => {
        running = undefined;
        throw error;
      }));
    };
    return Object.assign(ensure, { settled: async () => running?.catch(() => undefined) });
  }

  const workers = started(() => {
    const announcer = parts.find((part) => part.announce);
    const lanes = [
      DEADLINE_LANE,
      ...core.channels.flatMap(({ name }) => channelLanes(name)),
      ...(announcer ? [ANNOUNCE_LANE] : []),
    ];
    return store.work(
      lanes,
      createRunner(core, async (state) => announcer?.announce?.(state)),
    );
  });
  const httpServer = started(async () => (await import('./http-server.ts')).startHttpServer(context, parts));
  const bots = started(() => Promise.all(parts.map(async (part) => part.start?.())));

  async function publicUrl(): Promise<string> {
    if (explicitUrl) return explicitUrl;
    if (!listens) return serverUrl(coreSettings.HUMAN_GATE_HOST, coreSettings.HUMAN_GATE_PORT);
    const { url, problem } = await httpServer();
    const cause = await problem();
    if (cause) throw new DeliveryFault(`Its link could not be opened. ${cause}`, { permanent: true });
    return url;
  }

  async function close(): Promise<void> {
    waiting.stop();
    await Promise.all([workers.settled().then((stop) => stop?.()), bots.settled()]);
    await Promise.allSettled([
      httpServer.settled().then((one) => one?.close()),
      ...parts.map(async (part) => part.stop?.()),
    ]);
    await store.close();
  }

  try {
    for (const createPart of PARTS) parts.push(...[createPart(context)].filter((part) => part !== undefined));
    const unknown = settings.unread().find((key) => !key.startsWith('log'));
    if (unknown)
      throw new InvalidConfigError(
        `createGate has no setting named ${unknown}. Settings are in camel case, without HUMAN_GATE_.`,
      );
    core.announces = parts.some((part) => part.announce);
    const builtIn = parts
      .flatMap(({ channel }) => channel ?? [])
      .filter(({ name }) => !ownChannels.some((own) => own.name === name));
    core.channels.push(...ownChannels, ...builtIn);
    for (const channel of core.channels) channel.connect?.(desk);
  } catch (error) {
    await close();
    throw error;
  }

  return {
    ...context,
    parts,
    waiting,
    async startWorkers() {
      await workers();
    },
    startListening: async () => (await Promise.all([httpServer(), bots()]))[0],
    close: () => (closing ??= close()),
  };
}

function checkChannels(channels: readonly Channel[] = []): readonly Channel[] {
  const valid = (channel: Partial<Channel> | null): boolean =>
    /^[a-z0-9-]{1,40}$/.test(channel?.name ?? '') &&
    typeof channel?.accepts === 'function' &&
    typeof channel.present === 'function';
  if (
    Array.isArray(channels) &&
    channels.every(valid) &&
    new Set(channels.map(({ name }) => name)).size === channels.length
  )
    return channels;
  throw new InvalidConfigError(
    'channels must be a list of objects, each with its own lower-case name, and with accepts() and present().',
  );
}

/** The order is that of routes, of the banner, and of the channels that are asked to look a person up. */
export const PARTS: CreatePart[] = [metrics, slack, email, pages, inbox, api, webhook, retention];
