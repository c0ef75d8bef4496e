import type { Desk } from '../gate/channel.ts';
import { messageOf, whyFetchFailed } from '../gate/errors.ts';
import type { Core } from '../gate/service/core.ts';
import type { Backend } from '../gate/service/reviews.ts';
import type { Check } from '../gate/store.ts';
import { TIMED_OUT, withTimeout } from '../gate/time/timeout.ts';
import { checkForDamage } from './damaged.ts';

const CHECK_LIMIT = 30_000;
const URL_LIMIT = 5000;
/** What a proxy answers while the gate behind it is stopped. */
const PROXY_ERRORS = [502, 503, 504];

export const failed = (name: string, error: unknown): Check => ({
  name,
  status: 'fail',
  detail: messageOf(error),
});

interface RunningGate {
  core: Core;
  desk: Desk;
  /** Whether `HUMAN_GATE_PUBLIC_URL` is set. */
  explicitUrl: boolean;
  /** `serve` has never run on this store, so nothing is expected to answer. */
  isNew: boolean;
  checks: { name: string; run(): Promise<Check[]> }[];
}

/** Checks a gate in this process. It sends nothing to anyone. */
export async function checkGate({ core, desk, explicitUrl, isNew, checks }: RunningGate): Promise<Check[]> {
  const [format, setUp, ...rest] = await Promise.all([
    // The next check reports a store that does not answer.
    withTimeout(CHECK_LIMIT, core.store.format()).catch(() => 0),
    guarded('store', () => core.store.check()),
    guarded('stored reviews', () => checkForDamage(core.store)),
    ...checks.map(({ name, run }) => guarded(name, run)),
    guarded('public URL', async () => [await checkPublicUrl(desk, explicitUrl, isNew)]),
  ]);
  // Last, because a replica's refusal makes the store reconnect, which would cut the other checks off.
  const writes = await guarded('store writes', async () => [await checkWrites(core)]);
  const inFormat = format === TIMED_OUT || format === 0 ? '' : `, in format ${format}`;
  const detail = `Valid. Store: ${core.store.description}${inFormat}.`;
  return [
    { name: 'settings', status: 'ok', detail },
    checkChannels(core),
    ...setUp,
    ...writes,
    ...rest.flat(),
  ];
}

export async function checkService(backend: Backend, url: string): Promise<Check> {
  try {
    await backend.list({ limit: 1 });
    const detail = `${new URL(url).origin} accepts this API key. For its store and channels, run doctor with the service's own settings.`;
    return { name: 'service', status: 'ok', detail };
  } catch (error) {
    return failed('service', error);
  } finally {
    await backend.close();
  }
}

/** One check that throws or hangs does not hide the others. */
async function guarded(name: string, check: () => Promise<Check[]>): Promise<Check[]> {
  try {
    const checks = await withTimeout(CHECK_LIMIT, check());
    if (checks === TIMED_OUT) throw new Error('No answer in 30 s. Check its address and the network.');
    return checks;
  } catch (error) {
    return [failed(name, error)];
  }
}

async function checkWrites({ store }: Core): Promise<Check> {
  await store.checkWritable();
  return { name: 'store writes', status: 'ok', detail: 'The store has room, and takes writes.' };
}

function checkChannels({ channels, defaults }: Core): Check {
  const name = 'channels';
  const unserved = [defaults.channel ?? [], defaults.fallback]
    .flat()
    .find((address) => !channels.some((channel) => channel.accepts(address)));
  if (unserved === undefined)
    return { name, status: 'ok', detail: channels.map((one) => one.name).join(', ') };
  const detail = `No channel serves the default ${unserved}. Set up Slack (SLACK_BOT_TOKEN) or mail (SMTP_URL), or change HUMAN_GATE_CHANNEL and HUMAN_GATE_FALLBACK.`;
  return { name, status: 'fail', detail };
}

async function checkPublicUrl(desk: Desk, explicit: boolean, isNew: boolean): Promise<Check> {
  const report = (status: Check['status'], detail: string): Check => ({ name: 'public URL', status, detail });
  const url = await desk.publicUrl();

  let response: Response;
  try {
    response = await fetch(`${url}/healthz`, { signal: AbortSignal.timeout(URL_LIMIT), redirect: 'manual' });
  } catch (error) {
    if (isNew) return report('ok', `${url} is not checked yet, because human-gate serve has never run here.`);
    const advice = explicit ? ', and check HUMAN_GATE_PUBLIC_URL and what forwards it to the gate' : '';
    return report(
      'warn',
      `Nothing answers at ${url} (${whyFetchFailed(error)}). Start human-gate serve${advice}.`,
    );
  }

  if (explicit && PROXY_ERRORS.includes(response.status))
    return report(
      'warn',
      `The proxy at ${url} cannot reach the gate (HTTP ${response.status}). Start human-gate serve, and check the port that the proxy forwards to.`,
    );

  const health = (await response.json().catch(() => undefined)) as
    | { store?: unknown; standIn?: unknown }
    | null
    | undefined;
  if (health?.store !== (await desk.storeId())) {
    const who = health?.store ? 'a gate on another store' : `something else (HTTP ${response.status})`;
    const advice = explicit
      ? 'Point HUMAN_GATE_PUBLIC_URL at this gate'
      : 'Set HUMAN_GATE_PORT to a free port';
    const afterImport = health?.store ? ' If you have just imported a backup, restart human-gate serve.' : '';
    return report('fail', `${url} is answered by ${who}, so links would not work. ${advice}.${afterImport}`);
  }
  if (health.standIn)
    return report(
      'warn',
      `${url} is answered by an embedded gate, such as a waiting human-gate ask. Links work, but the API does not. Start human-gate serve.`,
    );
  if (/^https?:\/\/(localhost|127\.[\d.]+|\[::1\])([:/]|$)/.test(url))
    return report(
      'ok',
      `${url} reaches this gate, from this machine only. For others, ${explicit ? 'change HUMAN_GATE_PUBLIC_URL to an address that they can reach' : 'set HUMAN_GATE_PUBLIC_URL'}.`,
    );
  return url.startsWith('https:')
    ? report('ok', `${url} reaches this gate.`)
    : report(
        'warn',
        `${url} is not encrypted, and anyone who intercepts a review link can approve with it. Put the gate behind HTTPS.`,
      );
}
