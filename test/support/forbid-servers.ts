import childProcess from 'node:child_process';
import { syncBuiltinESMExports } from 'node:module';
import { Server, Socket } from 'node:net';
import { expect } from 'vitest';

/** Fails the test even if the code under test catches the error. */
const forbid = (action: string) => (): never => {
  const message = `A unit test cannot ${action}. Move it to a file named *.int.test.ts.`;
  expect.soft(true, message).toBe(false);
  throw new Error(message);
};

Server.prototype.listen = forbid('listen on a socket');
Socket.prototype.connect = forbid('open a connection');
for (const name of ['spawn', 'spawnSync', 'exec', 'execSync', 'execFile', 'execFileSync', 'fork'] as const)
  childProcess[name] = forbid('start a process') as never;
syncBuiltinESMExports();
