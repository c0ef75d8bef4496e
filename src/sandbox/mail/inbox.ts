import type { Socket } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { callbackify } from 'node:util';
import {
  SMTPServer,
  type SMTPServerAuthentication,
  type SMTPServerDataStream,
  type SMTPServerSession,
} from 'smtp-server';
import type { Changes } from '../changes.ts';
import { listenOnLoopback, LOOPBACK } from '../listen.ts';
import { describe, matches, type Pattern } from '../match.ts';
import { createFaultRules, smtpError, type MailFaults } from './faults.ts';
import { isForApp, startImap } from './imap.ts';
import type { Mail } from './mail.ts';
import { openProvider, refusalBy, type MailProvider } from './providers.ts';
import { parseMail } from './received-mail.ts';

const MAX_MAIL_BYTES = 35 * 1024 * 1024;

interface SmtpLogin {
  user: string;
  password?: string;
  /** For XOAUTH2. */
  accessToken?: string;
}

export interface MailOptions {
  /** Defaults to a free one. */
  smtpPort?: number | undefined;
  /** Also serves the app's mailbox over IMAP, on this port or with 0 on a free one. Off by default. */
  imapPort?: number | undefined;
  /** Demands this login. The object is read at each login, so a test can change its token. */
  smtpLogin?: SmtpLogin | undefined;
}

export interface MailFilter {
  /** One of the envelope's recipients, in any case. */
  to?: string;
  subject?: Pattern;
  text?: Pattern;
  /** Only mails received after this one. */
  after?: Mail;
}

/** An SMTP server that keeps every mail and passes none on. */
export interface Inbox {
  /** For nodemailer's `createTransport`, with the password when there is one. */
  readonly url: string;
  readonly port: number;
  /** The mailbox of `reviews@acme.example`, with its login. Only with `imapPort`. */
  readonly imapUrl: string | undefined;
  readonly faults: MailFaults;
  readonly provider: MailProvider;
  /** How many SMTP connections were opened, and the words of each refusal by `provider`. */
  readonly traffic: { connections: number; refusals: string[] };
  /** Takes in a raw reply or bounce, as if its sender's server had delivered it to the address in `To`. */
  deliver(raw: Buffer): Promise<Mail>;
  /** Oldest first. A string stands for `{ to }`. */
  messages(filter?: string | MailFilter): Mail[];
  /** Resolves with the oldest match, whether it is already there or still to come. */
  waitForMessage(filter?: string | MailFilter): Promise<Mail>;
}

export async function startInbox(
  { smtpPort = 0, smtpLogin, imapPort }: MailOptions,
  changes: Changes,
): Promise<{ inbox: Inbox; close(): Promise<void> }> {
  const mails: Mail[] = [];
  const forApp: Mail[] = [];
  const connections = new Set<Socket>();
  const cut = (port?: number): void => {
    for (const socket of connections) if (port === undefined || socket.remotePort === port) socket.destroy();
  };
  const rules = createFaultRules(cut);
  const provider = openProvider();
  const traffic: Inbox['traffic'] = { connections: 0, refusals: [] };
  const submittedAt: number[] = [];

  function keep(mail: Mail): Mail {
    mail.id = mails.push(mail);
    if (isForApp(mail)) forApp.push(mail);
    changes.announce();
    return mail;
  }

  function submit(mail: Mail): void {
    const refusal = refusalBy(provider, {
      senders: [mail.envelope.from, mail.from],
      openConnections: connections.size,
      mailsInLastMinute: submittedAt.filter((at) => at > Date.now() - 60_000).length,
    });
    if (refusal) {
      traffic.refusals.push(refusal.message);
      throw refusal;
    }
    submittedAt.push(Date.now());
    keep(mail);
  }

  async function receive(stream: SMTPServerDataStream, session: SMTPServerSession): Promise<void> {
    const { mailFrom, rcptTo } = session.envelope;
    const envelope = { from: mailFrom ? mailFrom.address : '', to: rcptTo.map(({ address }) => address) };
    const raw = await buffer(stream);
    const refusal = stream.sizeExceeded ? smtpError(552, 'The message is too large') : rules.take('body');
    if (refusal) throw refusal;
    submit(await parseMail(raw, { envelope, login: (session.user as string | false) || undefined }));
    if (rules.take('accepted')) cut(session.remotePort);
    else if (rules.take('answer')) await new Promise(() => {});
  }

  const server = new SMTPServer({
    name: 'sandbox.example',
    size: MAX_MAIL_BYTES,
    disableReverseLookup: true,
    disabledCommands: ['STARTTLS'],
    authMethods: ['PLAIN', 'LOGIN', 'XOAUTH2'],
    authOptional: !smtpLogin,
    allowInsecureAuth: true,
    closeTimeout: 1,
    onConnect: (_session, done) => {
      const refusal = rules.take('connect');
      if (refusal || !rules.take('greeting')) done(refusal);
    },
    onAuth(auth, _session, done) {
      const wrong =
        smtpLogin && !isRight(auth, smtpLogin)
          ? smtpError(535, 'Wrong user name, password or token')
          : undefined;
      done(rules.take('login') ?? wrong, { user: auth.username });
    },
    onMailFrom: (_address, _session, done) => done(rules.take('sender')),
    onRcptTo: ({ address }, _session, done) => done(rules.take('recipient', address)),
    onData: callbackify(receive),
  });
  // Errors from clients that hang up are ignored.
  server.on('error', () => {});
  server.server.on('connection', (socket) => {
    traffic.connections++;
    connections.add(socket.once('close', () => connections.delete(socket)));
  });
  const port = await listenOnLoopback(server.server, smtpPort);
  const closeSmtp = (): Promise<void> => {
    cut();
    return new Promise((resolve) => server.close(resolve));
  };
  const imap =
    imapPort === undefined
      ? undefined
      : await startImap(imapPort, forApp, changes, rules).catch(async (error: unknown) => {
          await closeSmtp();
          throw error;
        });

  const login =
    smtpLogin?.password && `${encodeURIComponent(smtpLogin.user)}:${encodeURIComponent(smtpLogin.password)}@`;
  const inbox: Inbox = {
    url: `smtp://${login ?? ''}${LOOPBACK}:${port}`,
    port,
    imapUrl: imap?.url,
    faults: rules.faults,
    provider,
    traffic,
    deliver: async (raw) => keep(await parseMail(raw)),
    messages: (filter = {}) =>
      mails.filter((mail) => fits(mail, typeof filter === 'string' ? { to: filter } : filter)),
    waitForMessage: (filter = {}) =>
      changes.until(
        () => inbox.messages(filter)[0],
        () => {
          const wanted = typeof filter === 'string' ? filter : { ...filter, after: filter.after?.id };
          const latest = mails
            .slice(-5)
            .map(({ envelope, subject }) => `Seen: ${describe(subject)} to ${envelope.to.join(', ')}`);
          return [`a mail matching ${describe(wanted)}.`, ...latest].join('\n');
        },
      ),
  };
  return {
    inbox,
    async close() {
      await Promise.all([closeSmtp(), imap?.close()]);
    },
  };
}

function isRight(auth: SMTPServerAuthentication, login: SmtpLogin): boolean {
  const [given, wanted] =
    auth.method === 'XOAUTH2' ? [auth.accessToken, login.accessToken] : [auth.password, login.password];
  return auth.username === login.user && wanted !== undefined && given === wanted;
}

function fits(mail: Mail, { to, subject, text, after }: MailFilter): boolean {
  const addressed =
    to === undefined || mail.envelope.to.some((address) => address.toLowerCase() === to.toLowerCase());
  return (
    addressed && matches(mail.subject, subject) && matches(mail.text, text) && mail.id > (after?.id ?? 0)
  );
}
