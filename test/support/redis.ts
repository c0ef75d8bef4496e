import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { findProgram } from './programs.ts';
import { freePort } from './free-port.ts';

/** A private, persistent Redis on loopback. `kill` and `restart` keep its port and its data. */
export async function startRedis(settings: string[] = [], root = tmpdir()) {
  const folder = mkdtempSync(join(root, 'human-gate-redis-'));
  const port = await freePort();
  let server: ChildProcess;

  async function restart() {
    const persistent = ['--appendonly', 'yes', '--appendfsync', 'always', '--save', ''];
    const args = ['--bind', '127.0.0.1', '--port', `${port}`, '--dir', folder, ...persistent, ...settings];
    server = spawn(findProgram('redis') ?? 'redis-server', args, { stdio: ['ignore', 'pipe', 'inherit'] });
    await new Promise<void>((resolve, reject) => {
      let log = '';
      server.stdout!.on('data', (chunk) => {
        log += chunk;
        if (log.includes('Ready to accept connections')) resolve();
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

  await restart();
  return { url: `redis://127.0.0.1:${port}`, port, kill, restart, freeze, stop };
}
