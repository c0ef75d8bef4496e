import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startSandbox, type Sandbox } from '../../src/sandbox/index.ts';
import { freePort } from '../../test/support/free-port.ts';
import { canLimitFiles } from '../../test/support/limit-files.ts';
import { CHANNEL, PATIENT } from '../cast/plan.ts';
import { MAILER_LOGIN } from '../cast/relay.ts';
import { API_KEY } from '../cast/service.ts';
import { until } from '../until.ts';
import { copyBuild, type Bug } from './build.ts';
import { diskFiller, fillRedis, type Fill } from './fill-store.ts';
import { superviseGate, type GateProcess } from './gate-process.ts';
import { startHostedRedis, type HostedRedis } from './hosted-redis.ts';
import { lockStore } from './lock-store.ts';
import { startProxy, type Proxy } from './proxy.ts';

const START_LIMIT = 90_000;
/** What the sandbox answers once it has kept a mail. */
export const MAIL_ACCEPTED = /^250 OK: message queued/;

export interface RigOptions {
  store: 'embedded' | 'redis';
  slack: 'socket' | 'http';
  gates: number;
  freeze: boolean;
  plant?: Bug | undefined;
}

/** Gates on one store behind a balancer, with Slack and mail. All of it is on loopback. */
export interface Rig {
  url: string;
  sandbox: Sandbox;
  gates: GateProcess[];
  freezes: boolean;
  balancer: Proxy;
  /** In front of the gates' mail relays. */
  relay: Proxy;
  smtp: Proxy;
  imap: Proxy;
  redis: HostedRedis | undefined;
  /** Absent where this system cannot fake a full disk. */
  fill: Fill | undefined;
  /** Makes the store answer nobody for a time. False if something else got there first. */
  stallStore(milliseconds: number): Promise<boolean>;
  /** The last words of each gate that ended by itself. */
  crashes: string[];
  allUp(): Promise<void>;
}

/** `onClose` is handed each part's ending as soon as that part exists. */
export async function startRig(options: RigOptions, onClose: (close: () => unknown) => void): Promise<Rig> {
  const folder = mkdtempSync(join(tmpdir(), 'human-gate-chaos-'));
  onClose(() => rmSync(folder, { recursive: true, force: true }));
  const command = copyBuild(folder, options.plant);
  const gates: GateProcess[] = [];
  const crashes: string[] = [];

  async function proxyTo(targets: () => number[]): Promise<Proxy> {
    const proxy = await startProxy(targets);
    onClose(proxy.close);
    return proxy;
  }

  const balancer = await proxyTo(() => gates.filter((gate) => gate.isUp()).map(({ port }) => port));
  const relayPorts: number[] = [];
  const relay = await proxyTo(() => relayPorts.filter((_port, index) => gates[index]?.isUp()));
  const url = `http://127.0.0.1:${balancer.port}`;
  const sandbox = await startSandbox({
    mode: options.slack,
    requestUrl: `${url}/slack/events`,
    timing: { ackMs: 10_000, triggerMs: 10_000, rateLimitSpeed: Infinity, eventRetryMs: [0, 2000, 10_000] },
    quirks: { inputCrlf: true, inputTrimmed: true },
    imapPort: 0,
    waitMs: 4000,
  });
  onClose(sandbox.close);
  const smtp = await proxyTo(() => [sandbox.mail.port]);
  const mailbox = new URL(sandbox.mail.imapUrl!);
  const imap = await proxyTo(() => [Number(mailbox.port)]);

  const redis = options.store === 'redis' ? await startHostedRedis(onClose) : undefined;
  const dataDir = join(folder, 'store');
  const file = join(dataDir, 'gate.db');
  const stallStore: Rig['stallStore'] = (time) => redis?.primary().freeze(time) ?? lockStore(file, time);

  const env = {
    ...sandbox.env,
    ...(redis && { REDIS_URL: `redis://127.0.0.1:${redis.proxy.port}?waitReplicas=1` }),
    HUMAN_GATE_DATA_DIR: dataDir,
    SMTP_URL: `smtp://127.0.0.1:${smtp.port}`,
    IMAP_URL: `imap://${mailbox.username}:${mailbox.password}@127.0.0.1:${imap.port}`,
    SLACK_POSTS_PER_SECOND: '1000',
    HUMAN_GATE_PUBLIC_URL: url,
    HUMAN_GATE_API_KEYS: `agent:${API_KEY},${MAILER_LOGIN.user}:${MAILER_LOGIN.pass}`,
    HUMAN_GATE_RELAY_HOST: '127.0.0.1',
    // For relayed mail. Agents name their own channel and timeout.
    HUMAN_GATE_CHANNEL: CHANNEL,
    HUMAN_GATE_TIMEOUT: `${PATIENT}ms`,
    HUMAN_GATE_ALLOWED_CHANNELS: 'slack,*@acme.example,*@client.example',
    HUMAN_GATE_RATE_LIMIT: '0',
    MAIL_PER_HOUR: '0',
    HUMAN_GATE_LOG_LEVEL: 'error',
  };
  for (let number = 0; number < options.gates; number++) {
    const port = await freePort();
    const relayPort = await freePort();
    relayPorts.push(relayPort);
    const gate = superviseGate({
      command,
      cwd: folder,
      port,
      env: { ...env, HUMAN_GATE_RELAY_PORT: `${relayPort}` },
      onCrash: (words) => crashes.push(words),
    });
    onClose(gate.stop);
    gates.push(gate);
  }

  async function allUp(): Promise<void> {
    if (await until(() => gates.every((gate) => gate.isUp()), START_LIMIT)) return;
    throw new Error(`A gate did not start:\n${gates.find((gate) => !gate.isUp())?.lastWords()}`);
  }

  await allUp();
  return {
    url,
    sandbox,
    gates,
    freezes: options.freeze,
    balancer,
    relay,
    smtp,
    imap,
    redis,
    fill: redis ? () => fillRedis(redis.primary()) : canLimitFiles ? diskFiller(gates, file) : undefined,
    stallStore,
    crashes,
    allUp,
  };
}
