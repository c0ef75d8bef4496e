// The SMTP server that the relay's benchmark measures: a bare one that forwards, or the gate on a store.
import { buffer } from 'node:stream/consumers';
import { callbackify } from 'node:util';
import { createTransport } from 'nodemailer';
import { SMTPServer, type SMTPServerDataStream, type SMTPServerSession } from 'smtp-server';
import { openRuntime } from '../dist/src/app/runtime.js';
import type { Channel, Desk } from '../dist/src/index.js';

export interface Hop {
  /** A Redis URL or a folder. Absent for the bare server. */
  store: string | undefined;
  port: number;
  login: { user: string; pass: string };
  /** The loopback port that it forwards to, and over how many connections. */
  sinkPort: number;
  connections: number;
}

/** Checks the login, and answers once the sink has the same bytes. It parses and stores nothing. */
async function startBare({ port, login, sinkPort, connections }: Hop): Promise<void> {
  const sink = createTransport({
    host: '127.0.0.1',
    port: sinkPort,
    pool: true,
    maxConnections: connections,
  });
  const server = new SMTPServer({
    disabledCommands: ['STARTTLS'],
    disableReverseLookup: true,
    onAuth: ({ username, password }, _session, done) =>
      done(null, { user: username === login.user && password === login.pass && username }),
    onData: callbackify(async (stream: SMTPServerDataStream, session: SMTPServerSession) => {
      const { mailFrom, rcptTo } = session.envelope;
      const envelope = { from: mailFrom ? mailFrom.address : '', to: rcptTo.map(({ address }) => address) };
      return (await sink.sendMail({ envelope, raw: await buffer(stream) })).response;
    }),
  });
  await new Promise<void>((listening) => server.listen(port, '127.0.0.1', listening));
}

/** A channel that approves each review as soon as it is delivered. */
function approvingChannel(): Channel {
  const person = { id: 'ana', name: 'Ana', channel: 'silent' };
  let desk: Desk;
  return {
    name: 'silent',
    accepts: (address) => address === 'silent',
    connect: (given) => void (desk = given),
    async present(view) {
      setImmediate(
        () => void desk.submit(view, { id: 'click', person, seen: view.seen, verdict: 'approve' }),
      );
    },
  };
}

async function startGate(store: string, { port, login, sinkPort, connections }: Hop): Promise<void> {
  const runtime = await openRuntime({
    config: {
      ...(store.startsWith('redis')
        ? { redisUrl: store, namespace: crypto.randomUUID() }
        : { dataDir: store }),
      port: 0,
      relayPort: port,
      relaySmtpUrl: `smtp://127.0.0.1:${sinkPort}`,
      smtpMaxConnections: connections,
      apiKeys: `${login.user}:${login.pass}`,
      rateLimit: 0,
      channel: 'silent',
      channels: [approvingChannel()],
    },
    environment: {},
    serving: true,
  });
  await runtime.startListening();
  await runtime.startWorkers();
}

process.once('disconnect', () => process.exit());
process.once('message', (hop: Hop) => {
  void (hop.store ? startGate(hop.store, hop) : startBare(hop)).then(() => process.send?.('listening'));
});
process.send?.('loaded');
