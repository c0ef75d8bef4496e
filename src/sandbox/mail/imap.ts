import { randomInt } from 'node:crypto';
import { createServer, type Socket } from 'node:net';
import { createInterface } from 'node:readline';
import type { Changes } from '../changes.ts';
import { listenOnLoopback, LOOPBACK } from '../listen.ts';
import type { FaultRules } from './faults.ts';
import { CAPABILITIES, COMMANDS, type Folder } from './imap-commands.ts';
import type { Mail } from './mail.ts';

export const APP_MAILBOX = 'reviews@acme.example';
const PASSWORD = 'sandbox';

/** Whether it is addressed to the app's mailbox, with or without a `+tag`. */
export function isForApp({ envelope }: Mail): boolean {
  return envelope.to.some((address) => address.toLowerCase().replace(/\+[^@]*/, '') === APP_MAILBOX);
}

interface ImapServer {
  url: string;
  close(): Promise<void>;
}

/** Quoted strings and atoms. No command here needs to know where a list begins or ends. */
const WORD = /"((?:[^"\\]|\\.)*)"|[^\s()"]+/g;

function serve(socket: Socket, folder: Folder, changes: Changes, rules: FaultRules): void {
  let state: 'anonymous' | 'logged-in' | 'selected' = 'anonymous';
  let idleTag: string | undefined;
  let announced = 0;
  const send = (line: string): void => void socket.write(`${line}\r\n`, 'latin1');

  function announceNewMail(): void {
    if (state !== 'selected') return;
    const count = folder.mails.length;
    if (count > announced) send(`* ${count} EXISTS`);
    announced = count;
  }

  function run(name: string, args: string[]): string[] {
    const refusal = rules.take('imap', name);
    if (refusal) throw refusal;
    if (name === 'CAPABILITY') return [CAPABILITIES];
    if (name === 'LOGOUT') return ['BYE Logged out'];
    if (name === 'NOOP') return [];
    if (name === 'LOGIN') {
      if (args[0] !== APP_MAILBOX || args[1] !== PASSWORD)
        throw new Error('[AUTHENTICATIONFAILED] Wrong user name or password');
      state = 'logged-in';
      return [];
    }
    const command = COMMANDS.get(name);
    if (!command) throw new Error('The sandbox does not know that command');
    if (state === 'anonymous') throw new Error('Log in first');
    const lines = command(args, folder);
    if (name === 'SELECT') [state, announced] = ['selected', folder.mails.length];
    return lines;
  }

  function onLine(line: string): void {
    if (idleTag !== undefined) {
      send(`${idleTag} OK Idle ended`);
      idleTag = undefined;
      return;
    }
    const [tag = '*', ...words] = Array.from(line.matchAll(WORD), ([atom, quoted]) => quoted ?? atom);
    const name = words
      .splice(0, /^UID$/i.test(words[0] ?? '') ? 2 : 1)
      .join(' ')
      .toUpperCase();
    announceNewMail();
    if (name === 'IDLE') {
      idleTag = tag;
      return send('+ Idling');
    }
    try {
      for (const answer of run(name, words)) send(`* ${answer}`);
      send(`${tag} OK Done`);
      if (name === 'LOGOUT') socket.end();
    } catch (error) {
      send(`${tag} NO ${(error as Error).message}`);
    }
  }

  socket.once(
    'close',
    changes.listen(() => idleTag !== undefined && announceNewMail()),
  );
  // Errors from clients that hang up are ignored.
  socket.on('error', () => {});
  createInterface({ input: socket, crlfDelay: Infinity })
    .on('line', onLine)
    .on('error', () => {});
  send(`* OK [${CAPABILITIES}] The sandbox is ready`);
}

/** As much of IMAP as it takes to follow one folder. */
export async function startImap(
  port: number,
  mails: Mail[],
  changes: Changes,
  rules: FaultRules,
): Promise<ImapServer> {
  const folder: Folder = {
    mails,
    // New in every run, so that a client forgets how far it had read.
    uidValidity: randomInt(1, 2 ** 31),
    flags: new Map(),
    onFetched(mail) {
      mail.fetchedAt ??= new Date();
      changes.announce();
    },
  };
  const sockets = new Set<Socket>();
  const server = createServer({ noDelay: true }, (socket) => {
    sockets.add(socket.once('close', () => sockets.delete(socket)));
    serve(socket, folder, changes, rules);
  });
  return {
    url: `imap://${encodeURIComponent(APP_MAILBOX)}:${PASSWORD}@${LOOPBACK}:${await listenOnLoopback(server, port)}`,
    close() {
      for (const socket of sockets) socket.destroy();
      return new Promise((resolve) => server.close(() => resolve()));
    },
  };
}
