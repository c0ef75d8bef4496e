import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo, Server as NetServer } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';
import { InvalidConfigError, messageOf } from '../gate/errors.ts';
import { serverUrl } from './core-settings.ts';
import type { FeatureContext } from './feature.ts';
import { askForPort, servesApi } from './port-handover.ts';
import { watchSiblingProcess } from './sibling-process.ts';

export const TAKEOVER_INTERVAL = 500;
/** How long a port that was handed over is left alone, so that `serve` can take it. */
const LEFT_FOR = 5000;
/** How long closing waits for a reviewer's request that is under way. */
const CUT_OFF = 1000;

export interface Port {
  url: string;
  /** False while another process on the same store holds the port. */
  isOurs(): boolean;
  /** Whether this is a local gate that has seen `serve` on the port, so that holding it means that `serve` is down. */
  standsIn(): boolean;
  /** Why no gate on this store answers at `url`, or `undefined` if one does. */
  problem(): Promise<string | undefined>;
  /** Resolves once `/v1` answers at `url`, from this process or another, or the port is closed. */
  untilApiAnswers(): Promise<void>;
  /** Frees the port for `serve`, and stands by. */
  leave(): void;
  close(): Promise<void>;
}

/**
 * Listens, or stands by while another process on the same store has the port, and takes it over once it is free.
 * `serve` does not stand by for a local gate, which has no `/v1`: it asks for the port.
 */
export async function holdPort(server: Server, context: FeatureContext): Promise<Port> {
  const { coreSettings, desk, log, serving } = context;
  const { HUMAN_GATE_HOST: host, HUMAN_GATE_PORT: wanted } = coreSettings;
  const storeId = await desk.storeId();
  let error = await bind(server, wanted, host);
  const port = error ? wanted : (server.address() as AddressInfo).port;
  const url = serverUrl(host, port);
  const heldBySibling = watchSiblingProcess(url, storeId);
  let binding = Promise.resolve();
  let takingOver: Promise<void> | undefined;
  let leftUntil = 0;
  let closed = false;
  let standsIn = false;
  if (error && !serving) void servesApi(url).then((isService) => (standsIn ||= isService));

  const isLeft = (): boolean => performance.now() < leftUntil;
  const rebind = (): Promise<void> =>
    (binding = binding.then(async () => {
      if (!server.listening && !closed && !isLeft()) error = await bind(server, port, host);
    }));

  async function tryToTakeOver(): Promise<void> {
    await rebind();
    if (server.listening || !serving || (await servesApi(url)) || !(await heldBySibling())) return;
    await askForPort(url, desk.records);
    await rebind();
  }

  const takeOver = (): Promise<void> =>
    (takingOver ??= tryToTakeOver()
      .catch((cause: unknown) => log.warn({ cause: messageOf(cause) }, 'could not ask for the port'))
      .finally(() => (takingOver = undefined)));
  const timer = setInterval(() => void takeOver(), TAKEOVER_INTERVAL);

  async function problem(): Promise<string | undefined> {
    if (server.listening || isLeft()) return undefined;
    // After `leave` there is no error yet, and only binding again finds out who has the port.
    if (!error) await rebind();
    if (error?.code === 'EADDRINUSE' && (await heldBySibling())) return undefined;
    await rebind();
    if (server.listening) return undefined;
    return error?.code === 'EADDRINUSE'
      ? `Port ${port} is held by another program, or by a gate on another store. Set HUMAN_GATE_PORT to a free port.`
      : `Cannot listen on ${host}:${port} (${error?.code}). Check HUMAN_GATE_HOST and HUMAN_GATE_PORT.`;
  }

  return {
    url,
    isOurs: () => server.listening,
    standsIn: () => standsIn,
    problem,

    async untilApiAnswers() {
      for (let tries = 0; ; tries++) {
        await takeOver();
        if (closed || server.listening || (await servesApi(url))) return;
        const cause = await problem();
        if (cause) throw new InvalidConfigError(cause);
        if (tries === 1)
          log.warn({ port }, 'a gate on this store holds the port without /v1; waiting until it ends');
        await delay(TAKEOVER_INTERVAL);
      }
    },

    leave() {
      standsIn = true;
      leftUntil = performance.now() + LEFT_FOR;
      void stopListening(server);
    },

    async close() {
      closed = true;
      clearInterval(timer);
      await binding;
      const cutOff = setTimeout(() => server.closeAllConnections(), CUT_OFF);
      await stopListening(server);
      clearTimeout(cutOff);
    },
  };
}

export function bind(
  server: NetServer,
  port: number,
  host: string,
): Promise<NodeJS.ErrnoException | undefined> {
  return once(server.listen(port, host), 'listening').then(
    () => undefined,
    (error: NodeJS.ErrnoException) => error,
  );
}

/** Frees the port at once, and resolves when the requests that are under way have been answered. */
async function stopListening(server: Server): Promise<void> {
  const closeIdle = setInterval(() => server.closeIdleConnections(), 50);
  await new Promise((resolve) => server.close(resolve));
  clearInterval(closeIdle);
}
