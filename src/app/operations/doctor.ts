import { GateError, messageOf } from '../../gate/errors.ts';
import { inTime, LATE } from '../../gate/in-time.ts';
import type { Check } from '../../gate/store.ts';
import { whyFetchFailed } from '../../http/fetch-failure.ts';
import { openBackend } from '../backend.ts';
import { readCoreSettings } from '../core-settings.ts';
import { openRuntime, type Runtime, type RuntimeOptions } from '../runtime.ts';
import { createSettings } from '../settings.ts';

const CHECK_LIMIT = 30_000;
const URL_LIMIT = 5000;

const failed = (name: string, error: unknown): Check => ({ name, status: 'fail', detail: messageOf(error) });

/** Checks the gate that these settings describe. It sends nothing to anyone. */
export async function diagnose(options: RuntimeOptions = {}): Promise<Check[]> {
  let runtime: Runtime;
  try {
    const settings = readCoreSettings(
      createSettings(options.config ?? {}, options.environment ?? process.env),
    );
    if (settings.HUMAN_GATE_URL) return [await checkService(options, settings.HUMAN_GATE_URL)];
    runtime = await openRuntime({ ...options, listens: false });
  } catch (error) {
    return [
      failed(error instanceof GateError && error.code === 'store-unavailable' ? 'store' : 'settings', error),
    ];
  }

  try {
    const { core, parts } = runtime;
    const checks = await Promise.all([
      guarded('store', () => core.store.check()),
      ...parts.map((part) =>
        guarded(part.channel?.name ?? 'settings', async () => (await part.check?.()) ?? []),
      ),
      guarded('public URL', async () => [await checkPublicUrl(runtime)]),
    ]);
    return [
      { name: 'settings', status: 'ok', detail: `Valid. Store: ${core.store.description}.` },
      checkChannels(runtime),
      ...checks.flat(),
    ];
  } finally {
    await runtime.close();
  }
}

/** One check that throws or hangs does not hide the others. */
async function guarded(name: string, check: () => Promise<Check[]>): Promise<Check[]> {
  try {
    const checks = await inTime(CHECK_LIMIT, check());
    if (checks === LATE) throw new Error('No answer in 30 s. Check its address and the network.');
    return checks;
  } catch (error) {
    return [failed(name, error)];
  }
}

async function checkService(options: RuntimeOptions, url: string): Promise<Check> {
  const backend = await openBackend(options);
  try {
    await backend.list({ limit: 1 });
    const detail = `${new URL(url).origin} takes this key. For its store and channels, run doctor with the service's own settings.`;
    return { name: 'service', status: 'ok', detail };
  } catch (error) {
    return failed('service', error);
  } finally {
    await backend.close();
  }
}

function checkChannels({ core: { channels, defaults } }: Runtime): Check {
  const name = 'channels';
  const unserved = [defaults.channel ?? [], defaults.fallback]
    .flat()
    .find((address) => !channels.some((channel) => channel.accepts(address)));
  if (unserved === undefined)
    return { name, status: 'ok', detail: channels.map((one) => one.name).join(', ') };
  const detail = `No channel serves the default ${unserved}. Set up Slack (SLACK_BOT_TOKEN) or mail (SMTP_URL), or change HUMAN_GATE_CHANNEL and HUMAN_GATE_FALLBACK.`;
  return { name, status: 'fail', detail };
}

async function checkPublicUrl({ coreSettings, desk }: Runtime): Promise<Check> {
  const report = (status: Check['status'], detail: string): Check => ({ name: 'public URL', status, detail });
  const url = await desk.publicUrl();
  const explicit = coreSettings.HUMAN_GATE_PUBLIC_URL !== undefined;
  let response: Response;
  try {
    response = await fetch(`${url}/healthz`, { signal: AbortSignal.timeout(URL_LIMIT), redirect: 'manual' });
  } catch (error) {
    const advice = explicit ? ', and check HUMAN_GATE_PUBLIC_URL and what forwards it to the gate' : '';
    return report(
      'warn',
      `Nothing answers at ${url} (${whyFetchFailed(error)}). Start human-gate serve${advice}.`,
    );
  }

  const health = (await response.json().catch(() => undefined)) as { store?: unknown } | null | undefined;
  if (health?.store !== (await desk.storeId())) {
    const who = health?.store ? 'a gate on another store' : `something else (HTTP ${response.status})`;
    const advice = explicit
      ? 'Point HUMAN_GATE_PUBLIC_URL at this gate'
      : 'Set HUMAN_GATE_PORT to a free port';
    return report('fail', `${url} is answered by ${who}, so links would not work. ${advice}.`);
  }
  if (/^https?:\/\/(localhost|127\.[\d.]+|\[::1\])([:/]|$)/.test(url))
    return report(
      'ok',
      `${url} reaches this gate, from this machine only. For others, set HUMAN_GATE_PUBLIC_URL.`,
    );
  return url.startsWith('https:')
    ? report('ok', `${url} reaches this gate.`)
    : report(
        'warn',
        `${url} is not encrypted, and a link lets its holder decide. Put the gate behind HTTPS.`,
      );
}
