import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { createTransport, type SendMailOptions } from 'nodemailer';
import { onTestFinished } from 'vitest';
import type { GateConfig } from '../../../src/index.ts';
import { startSandbox } from '../../../src/sandbox/index.ts';
import { freePort } from '../../support/free-port.ts';
import { deskChannel } from '../../support/gate.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { API_KEY, startService } from '../../support/service.ts';

export const LOGIN = { user: 'agent', pass: API_KEY };
export const MAIL = {
  from: 'ada@acme.example',
  to: 'sam@client.example',
  subject: 'Pricing',
  text: 'We can offer 40% off.\n',
};
export const PNG = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==',
  'base64',
);
/** Every byte value, and a line that would end a message. */
export const PDF = Buffer.concat([
  Buffer.from('%PDF-1.7\n\r\n.\r\n'),
  Buffer.from(Array.from({ length: 5000 }, (_none, index) => index % 256)),
]);

export function policyFile(policy: object) {
  const path = join(scratchFolder(), 'policy.yaml');
  writeFileSync(path, JSON.stringify({ version: 1, rules: [], ...policy }));
  return path;
}

/** Submits with nodemailer. Gives the reply to the message, or the one that refused it. */
export function submitTo(port: number, mail: SendMailOptions, transport: object = {}): Promise<string> {
  return createTransport({ host: '127.0.0.1', port, auth: LOGIN, ...transport })
    .sendMail(mail)
    .then(
      ({ response }) => response!,
      (error) => error.response ?? error.message,
    );
}

export const idIn = (reply: string) => /^250 Queued as ([\w-]+)/.exec(reply)?.[1] ?? `no id in: ${reply}`;

/** A service in this process whose relay asks on `desk:sales`, and sends to a sandbox. */
export async function startRelay(config: GateConfig = {}) {
  const sandbox = await startSandbox();
  onTestFinished(() => sandbox.close());
  const people = deskChannel();
  const port = await freePort();
  const service = await startService({
    relayPort: port,
    relaySmtpUrl: sandbox.mail.url,
    channel: 'desk:sales',
    channels: [people.channel],
    ...config,
  });
  const submit = (mail: SendMailOptions = MAIL, transport?: object) => submitTo(port, mail, transport);
  const stored = async () => (await service.runtime.listReviews({ limit: 500 })).items;
  return { ...service, mail: sandbox.mail, people, port, submit, stored };
}

/** A connection on which the test speaks SMTP itself. */
export async function dial(port: number) {
  const socket = connect(port, '127.0.0.1').on('error', () => {});
  onTestFinished(() => void socket.destroy());
  const lines = createInterface({ input: socket })
    .on('error', () => {})
    [Symbol.asyncIterator]();
  const closed = once(socket, 'close').catch(() => {});
  async function reply(): Promise<string> {
    const { value = 'closed' } = await lines.next();
    return value[3] === '-' ? `${value}\n${await reply()}` : value;
  }
  const say = (line: string) => (socket.write(`${line}\r\n`), reply());
  const logIn = ({ user, pass } = LOGIN) => say(`AUTH PLAIN ${btoa(`\0${user}\0${pass}`)}`);
  return {
    socket,
    closed,
    greeting: await reply(),
    reply,
    say,
    logIn,
    /** Goes as far as the invitation to send the message. */
    async begin(login = LOGIN) {
      await say('EHLO agent');
      await logIn(login);
      await say(`MAIL FROM:<${MAIL.from}>`);
      await say(`RCPT TO:<${MAIL.to}>`);
      return say('DATA');
    },
  };
}
