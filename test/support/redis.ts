import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { Redis } from 'ioredis';
import { findProgram } from './programs.ts';
import { freePort } from './free-port.ts';

export type RedisServer = Awaited<ReturnType<typeof startServer>>;

/** A private, persistent Redis on loopback. `kill` and `restart` keep its port and its data. */
export function startRedis(settings: string[] = [], root = tmpdir()) {
  const persistent = ['--appendonly', 'yes', '--appendfsync', 'always', '--save', ''];
  return startServer(mkdtempSync(join(root, 'human-gate-redis-')), [...persistent, ...settings]);
}

/** A Sentinel that watches the primary on this loopback port. */
export function startSentinel(name: string, port: number, password: string, settings: string[] = []) {
  const folder = mkdtempSync(join(tmpdir(), 'human-gate-sentinel-'));
  const file = join(folder, 'sentinel.conf');
  writeFileSync(file, `requirepass ${password}\nsentinel monitor ${name} 127.0.0.1 ${port} 1\n`);
  return startServer(folder, [file, '--sentinel', ...settings], `:${password}@`);
}

async function startServer(folder: string, settings: string[], login = '') {
  const port = await freePort();
  const url = `redis://${login}127.0.0.1:${port}`;
  let server: ChildProcess;

  async function restart() {
    const args = [...settings, '--bind', '127.0.0.1', '--port', `${port}`, '--dir', folder];
    server = spawn(findProgram('redis') ?? 'redis-server', args, { stdio: ['ignore', 'pipe', 'inherit'] });
    await new Promise<void>((resolve, reject) => {
      let log = '';
      server.stdout!.on('data', (chunk) => {
        log += chunk;
        if (/Ready to accept connections|\+monitor/.test(log)) resolve();
      });
      server.once('error', reject).once('exit', () => reject(new Error(`Redis stopped:\n${log}`)));
    });
  }

  async function kill() {
    if (server.exitCode !== null || server.signalCode !== null) return;
    server.kill('SIGKILL');
    await once(server, 'exit');
  }

  async function freeze(milliseconds: number) {
    const frozen = server;
    if (!frozen.kill('SIGSTOP')) return false;
    await delay(milliseconds);
    return frozen.kill('SIGCONT');
  }

  async function stop() {
    await kill();
    rmSync(folder, { recursive: true, force: true });
  }

  /** One command, on a connection of its own. */
  async function call(command: string, ...args: (string | number)[]) {
    const client = new Redis(url, { protocol: 2, retryStrategy: null }).on('error', () => {});
    return client.call(command, ...args).finally(() => client.disconnect()) as Promise<
      string | number | string[]
    >;
  }

  await restart();
  return {
    url,
    port,
    kill,
    restart,
    freeze,
    stop,
    call,
    signal: (name: NodeJS.Signals) => server.kill(name),
  };
}
