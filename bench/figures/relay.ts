import { fork } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { createTransport } from 'nodemailer';
import { SMTPServer } from 'smtp-server';
import { freePort } from '../../test/support/free-port.ts';
import { KILOBYTE, median, repeat, sized, storeArgument, timed } from '../measure.ts';
import type { Hop } from '../relay-hop.ts';

/** Messages a second, until the last `250` and until the last has reached the sink. */
export interface Rates {
  accepted: number;
  delivered: number;
}
export type RelayFigures = Record<'bare' | 'Redis' | 'embedded', Rates>;

const CONNECTIONS = 16;
const ROUNDS = sized(3, 1);
const MESSAGES = sized(1000, 100);
/** SQLite syncs each write by itself, so as many would take minutes. */
const EMBEDDED_MESSAGES = sized(300, 30);
const GIVE_UP_AFTER = 120_000;
const login = { user: 'bench', pass: crypto.randomUUID() };

const [redisUrl, folder] = [storeArgument(), process.argv[3]];
if (!folder) throw new Error('This script needs a folder too. Run npm run bench.');

const arrivals = new EventEmitter();
const arrived = new Set<string>();
let sent = 0;
const sinkPort = await freePort();
const sink = new SMTPServer({
  disabledCommands: ['STARTTLS', 'AUTH'],
  disableReverseLookup: true,
  onData(stream, { envelope }, done) {
    stream.resume().once('end', () => {
      const recipient = envelope.rcptTo[0]?.address ?? '';
      if (arrived.has(recipient)) throw new Error(`The mail to ${recipient} arrived twice.`);
      done();
      if (arrived.add(recipient).size === sent) arrivals.emit('all');
    });
  },
});
await new Promise<void>((listening) => sink.listen(sinkPort, '127.0.0.1', listening));

/** Text and HTML of 1 KB each. It is written out, so that composing it costs the client nothing. */
const messageTo = (to: string): string =>
  [
    `From: Ada <ada@acme.example>\r\nTo: ${to}\r\nSubject: Pricing\r\nContent-Type: multipart/alternative; boundary=b\r\n`,
    `--b\r\nContent-Type: text/plain\r\n\r\n${KILOBYTE.replaceAll('. ', '.\r\n')}`,
    `--b\r\nContent-Type: text/html\r\n\r\n<p>${KILOBYTE.replaceAll('. ', '.\r\n')}</p>`,
    '--b--\r\n',
  ].join('\r\n');

/** Starts a server in a process of its own, and gives the function that measures it once. */
async function startHop(store: string | undefined, count: number): Promise<() => Promise<Rates>> {
  const port = await freePort();
  const child = fork(new URL('../relay-hop.ts', import.meta.url));
  child.once('exit', () => process.exit(1));
  await once(child, 'message');
  child.send({ store, port, login, sinkPort, connections: CONNECTIONS } satisfies Hop);
  await once(child, 'message');
  const pool = { pool: true, maxConnections: CONNECTIONS, maxMessages: Infinity } as const;
  const client = createTransport({ host: '127.0.0.1', port, auth: login, ...pool });

  return async () => {
    const first = sent;
    sent += count;
    const submit = (index: number): Promise<unknown> => {
      const to = `buyer${first + index}@client.example`;
      return client.sendMail({ envelope: { from: 'ada@acme.example', to }, raw: messageTo(to) });
    };
    const [delivered, accepted] = await Promise.all([
      timed(() => once(arrivals, 'all', { signal: AbortSignal.timeout(GIVE_UP_AFTER) })),
      timed(() => repeat(count, CONNECTIONS, submit)),
    ]);
    return { accepted: (count * 1000) / accepted, delivered: (count * 1000) / delivered };
  };
}

const hops = [
  { name: 'bare', measure: await startHop(undefined, MESSAGES) },
  { name: 'Redis', measure: await startHop(redisUrl, MESSAGES) },
  { name: 'embedded', measure: await startHop(folder, EMBEDDED_MESSAGES) },
].map((hop) => ({ ...hop, runs: [] as Rates[] }));
// The first round warms the code and the connections up, and is not counted.
for (let round = 0; round <= ROUNDS; round++)
  for (const { measure, runs } of hops) runs.push(await measure());

const figures = hops.map(({ name, runs }) => {
  const rate = (figure: keyof Rates): number => median(runs.slice(1).map((run) => run[figure]));
  return [name, { accepted: rate('accepted'), delivered: rate('delivered') }];
});
console.log(JSON.stringify(Object.fromEntries(figures)));
process.exit(0);
