import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { GateConfig } from 'human-gate';

interface PrivateStore {
  description: string;
  config: GateConfig;
  stop(): Promise<void>;
}

async function sparePort(): Promise<number> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}

/** A Redis of the demo's own when a server is on PATH, else the embedded store. Both are thrown away afterwards. */
export async function startPrivateStore(): Promise<PrivateStore> {
  const folder = mkdtempSync(join(tmpdir(), 'human-gate-demo-'));
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }));

  for (const command of ['redis-server', 'valkey-server']) {
    const port = await sparePort();
    // Detached, so that Ctrl-C leaves it up until the gate has closed.
    const server = spawn(
      command,
      ['--bind', '127.0.0.1', '--port', `${port}`, '--dir', folder, '--appendonly', 'yes'],
      { detached: true },
    );
    process.prependOnceListener('exit', () => server.kill('SIGKILL'));
    const exited = new Promise<false>((resolve) =>
      server.once('close', () => resolve(false)).once('error', () => resolve(false)),
    );
    const ready = new Promise((resolve) =>
      server.stdout.on('data', (log: Buffer) => log.includes('Ready to accept') && resolve(true)),
    );
    if (!(await Promise.race([ready, exited]))) continue;

    async function stop(): Promise<void> {
      server.kill('SIGKILL');
      await exited;
    }
    return {
      description: `a private ${command} with BullMQ`,
      config: { redisUrl: `redis://127.0.0.1:${port}` },
      stop,
    };
  }
  return {
    description: 'the embedded store, since no Redis on PATH could be started',
    config: { dataDir: folder },
    stop: async () => {},
  };
}
