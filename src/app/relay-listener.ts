import type { AddressInfo } from 'node:net';
import { createRelayServer } from '../agents/relay/server.ts';
import { loadTls, type TlsSettings } from '../agents/relay/tls.ts';
import { keyWithSecret } from '../api/keys.ts';
import { InvalidConfigError, messageOf } from '../gate/errors.ts';
import { whyNotSender } from '../gate/sending/senders.ts';
import { senderRuleOf } from '../gate/service/check-sending.ts';
import { isLoopback } from '../gate/text/url.ts';
import type { Callers } from './callers.ts';
import type { FeatureContext } from './feature.ts';
import { bind, TAKEOVER_INTERVAL } from './port.ts';

export interface RelayListener {
  /** Listens if this process is the one that should, and gives the port. */
  listen(): Promise<number>;
  close(): Promise<void>;
}

/** The relay's port goes with the HTTP port: a process that stands by for that one takes both over together. */
export async function startRelayListener(
  { core, log, holdsPort }: FeatureContext,
  callers: Callers,
  settings: TlsSettings & { port: number },
): Promise<RelayListener> {
  const { host, port } = settings;
  const keys = await callers.keys();
  const relay = createRelayServer({
    tls: loadTls(settings),
    isLocal: isLoopback(host),
    isLogin: (owner, secret) => keyWithSecret(keys, secret)?.name === owner,
    whyNotSender: (owner, address) => whyNotSender(address, senderRuleOf(core, owner)),
    throttle: callers.throttle,
    reviewsOf: callers.reviewsOf,
    log,
  });
  const { server } = relay;
  let binding: Promise<number> | undefined;
  let closed = false;
  let lastCause: string | undefined;

  async function bindIfOurs(): Promise<number> {
    const error = !server.listening && (await holdsPort()) && !closed && (await bind(server, port, host));
    if (error)
      throw new InvalidConfigError(
        `The mail relay cannot listen on ${host}:${port} (${error.code}). Check HUMAN_GATE_RELAY_HOST and HUMAN_GATE_RELAY_PORT.`,
      );
    return (server.address() as AddressInfo | null)?.port ?? port;
  }
  const listen = (): Promise<number> => (binding ??= bindIfOurs().finally(() => (binding = undefined)));

  function report(error: unknown): void {
    if (messageOf(error) !== lastCause) log.error({ cause: messageOf(error) }, 'the relay is not listening');
    lastCause = messageOf(error);
  }

  await listen();
  const timer = setInterval(() => void listen().catch(report), TAKEOVER_INTERVAL);
  return {
    listen,
    async close() {
      closed = true;
      clearInterval(timer);
      await binding?.catch(() => {});
      await new Promise<void>((done) => relay.close(done));
    },
  };
}
