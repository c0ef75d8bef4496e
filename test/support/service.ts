import { onTestFinished } from 'vitest';
import { openRuntime } from '../../src/app/runtime.ts';
import type { GateConfig } from '../../src/index.ts';
import { startCommand } from './command.ts';
import { freePort } from './free-port.ts';
import { startGate } from './gate.ts';
import { scratchFolder } from './scratch.ts';

export const API_KEY = 'agent-secret-0123456789';
export const OTHER_API_KEY = 'other-secret-0123456789';
const API_KEYS = `agent:${API_KEY},other:${OTHER_API_KEY}`;

/** The service in this process, closed when the test ends. `logs` holds all that it logged. */
export async function startService(config: GateConfig = {}) {
  const logs: Record<string, unknown>[] = [];
  const write = (fields: object, msg: string) => void logs.push({ ...fields, msg });
  const runtime = await openRuntime({
    config: { port: 0, dataDir: scratchFolder(), apiKeys: API_KEYS, allowedChannels: '*', ...config },
    environment: {},
    log: { info: write, warn: write, error: write },
    serving: true,
  });
  onTestFinished(() => runtime.close());
  const { url } = await runtime.startListening();
  await runtime.startWorkers();
  return { url, runtime, logs, ...agentOf(url) };
}

/** `human-gate serve` as a process. Pass `cwd` and `port` again to restart it on the same store. */
export async function spawnService(
  options: { cwd?: string; port?: number; env?: Record<string, string>; args?: string[] } = {},
) {
  const { cwd = scratchFolder(), port = await freePort(), env, args = [] } = options;
  const program = startCommand(['serve', ...args], {
    cwd,
    env: { HUMAN_GATE_PORT: `${port}`, HUMAN_GATE_API_KEYS: API_KEYS, ...env },
  });
  await program.printed(/human-gate is ready/);
  const url = `http://127.0.0.1:${port}`;
  return { ...program, url, cwd, port, ...agentOf(url) };
}

export const readiness = async ({ url }: { url: string }) => (await fetch(`${url}/readyz`)).status;

/** All that an agent holds: a URL and a key. */
function agentOf(url: string) {
  return {
    env: { HUMAN_GATE_URL: url, HUMAN_GATE_API_KEY: API_KEY },
    client: (config: GateConfig = {}) => startGate({ url, apiKey: API_KEY, ...config }),
  };
}
