import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { findCommand } from '../test/support/programs.ts';
import { freePort } from '../test/support/free-port.ts';

const NOBODY = 65_534;
const DEBIAN = '/usr/lib/postgresql';

/** A private Postgres with its default settings, so every commit is synced. */
export async function startPostgres(): Promise<{ url: string; stop(): Promise<void> }> {
  const installed = existsSync(DEBIAN)
    ? readdirSync(DEBIAN).map((version) => `${DEBIAN}/${version}/bin/initdb`)
    : [];
  const initdb = ['initdb', ...installed].map(findCommand).find(Boolean);
  if (!initdb)
    throw new Error(
      'The peers need Postgres. Install it (apt-get install postgresql, brew install postgresql) and run again.',
    );

  const folder = mkdtempSync(join(tmpdir(), 'human-gate-postgres-'));
  // Postgres refuses to run as root.
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined;
  if (user) chownSync(folder, user.uid, user.gid);
  execFileSync(initdb, ['-D', folder, '-U', 'bench', '-A', 'trust', '-E', 'UTF8'], {
    ...user,
    cwd: folder,
    stdio: 'ignore',
  });

  const port = await freePort();
  const args = ['-D', folder, '-h', '127.0.0.1', '-p', `${port}`, '-k', folder];
  const server = spawn(join(dirname(initdb), 'postgres'), args, {
    ...user,
    cwd: folder,
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  await new Promise<void>((resolve, reject) => {
    server.stderr.on('data', (chunk: Buffer) => chunk.includes('ready to accept connections') && resolve());
    server.once('exit', () => reject(new Error('Postgres did not start.')));
  });
  return {
    url: `postgresql://bench@127.0.0.1:${port}/postgres`,
    async stop() {
      server.kill('SIGQUIT');
      await once(server, 'exit');
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
