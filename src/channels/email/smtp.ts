import { createTransport, type NodemailerError } from 'nodemailer';
import { DeliveryFault } from '../../gate/errors.ts';
import { withLogin, type MailServer } from './mail-server.ts';

export interface Mailbox {
  name: string;
  address: string;
}

export interface OutgoingMail {
  from: Mailbox;
  to: string;
  replyTo?: Mailbox | undefined;
  /** Where bounces go, if not to `from`. */
  bounceTo?: string | undefined;
  subject: string;
  text: string;
  html: string;
  /** Keep it the same across attempts, so that a mailbox can drop a second copy. */
  messageId: string;
  references?: string[] | undefined;
  attachments?: { filename: string; contentType: string; content: Buffer }[] | undefined;
  /** Whether it answers a person's mail. */
  isAnswer?: boolean | undefined;
}

export interface Smtp {
  /**
   * @returns The Message-ID under which it went out: some relays replace ours.
   * @throws {DeliveryFault}
   */
  send(mail: OutgoingMail, signal?: AbortSignal): Promise<string>;
  /** Connects and logs in, and sends nothing. */
  check(): Promise<unknown>;
}

type Transport = ReturnType<typeof createTransport>;

function faultOf(cause: unknown, { host, port }: MailServer): DeliveryFault {
  if (cause instanceof DeliveryFault) return cause;
  const error = cause as NodemailerError;
  const server = `The mail server ${host}:${port}`;
  // The agent sees this error, so reply keys and links that the server repeats are removed.
  const said = (error.response ?? error.message)
    .replace(/[0-9a-f]{24,}/gi, '…')
    .replace(/\s+/g, ' ')
    .trim()
    .slice(0, 300);
  const fault = (advice: string, permanent = error.permanent === true): DeliveryFault =>
    new DeliveryFault(advice, { permanent, cause });

  if (error.code === 'EAUTH' || error.code === 'ENOAUTH' || error.responseCode === 530) {
    return fault(`${server} refused the login (${said}). Check the user and password in SMTP_URL.`);
  }
  if (/WRONG_VERSION/.test(error.originalCode ?? '')) {
    return fault(`${server} does not start with TLS. Use smtp:// in SMTP_URL, not smtps://.`, true);
  }
  if (/CERT|SELF_SIGNED|UNABLE_TO_VERIFY/.test(error.originalCode ?? '')) {
    return fault(
      `${server} has a bad certificate (${said}). For a private CA, set NODE_EXTRA_CA_CERTS.`,
      true,
    );
  }
  if (error.code === 'ETLS' && error.permanent) {
    return fault(`${server} offers no TLS, so the login was not sent. Use its TLS port in SMTP_URL.`);
  }
  if (error.command === 'API') return fault(`The mail could not be written: ${said}.`, true);
  if (error.command === 'MAIL FROM') return fault(`${server} refused the sender (${said}). Check MAIL_FROM.`);
  if (error.command === 'RCPT TO')
    return fault(`${server} refused the address (${said}). Check its spelling.`);
  if (error.code === 'EMESSAGE') return fault(`${server} refused the message (${said}).`);
  return fault(`${server} is not answering (${said}). Check SMTP_URL.`);
}

const causeOf = (error: unknown): Partial<NodemailerError> => (error as Error).cause ?? {};

export function isTooLarge(error: unknown): boolean {
  const { responseCode, command, message = '' } = causeOf(error);
  return (responseCode === 552 && command !== 'RCPT TO') || /size|too (?:big|large)/i.test(message);
}

/** Opens a connection for each mail, so that no idle socket keeps a script from exiting. */
export function createSmtp(server: MailServer): Smtp {
  const connect = <Result>(use: (transport: Transport) => Promise<Result>): Promise<Result> =>
    withLogin(
      server,
      (login) =>
        use(
          createTransport({
            host: server.host,
            port: server.port,
            secure: server.tls === 'implicit',
            requireTLS: server.tls === 'required',
            ignoreTLS: server.tls === 'off',
            ...(login && { auth: 'pass' in login ? login : { type: 'OAuth2', ...login } }),
            connectionTimeout: 20_000,
            dnsTimeout: 10_000,
            socketTimeout: 60_000,
            maxRecipients: 1,
            disableFileAccess: true,
            disableUrlAccess: true,
          }),
        ),
      (error) => (error as NodemailerError).code === 'EAUTH',
    ).catch((error: unknown) => {
      throw faultOf(error, server);
    });

  async function send(mail: OutgoingMail, signal?: AbortSignal): Promise<string> {
    const { to, replyTo, bounceTo, isAnswer, references = [], attachments = [], ...fields } = mail;
    try {
      const sent = await connect((transport) =>
        transport.sendMail({
          ...fields,
          to: { name: '', address: to },
          envelope: { from: bounceTo ?? mail.from.address, to: [to] },
          ...(replyTo && { replyTo }),
          ...(references.length > 0 && { references, inReplyTo: references.at(-1) }),
          attachments: attachments.map((file) => ({ ...file, contentDisposition: 'attachment' })),
          ...(signal && { signal }),
          headers: {
            'Auto-Submitted': isAnswer ? 'auto-replied' : 'auto-generated',
            // Not "All", which would hold back bounces too.
            'X-Auto-Response-Suppress': 'OOF, AutoReply, RN, NRN, DR',
          },
        }),
      );
      return /^<[!-~]+@[!-~]+>$/.exec(sent.serverMessageId ?? '')?.[0] ?? mail.messageId;
    } catch (error) {
      // Some relays let an account send only as its own address. Bounces are then known by the Message-ID.
      const { command, permanent, response = '' } = causeOf(error);
      const refusesSender = command === 'MAIL FROM' || /sender address|SendAsDenied|send as/i.test(response);
      if (bounceTo && permanent && refusesSender) return send({ ...mail, bounceTo: undefined }, signal);
      throw error;
    }
  }

  return { send, check: () => connect((transport) => transport.verify()) };
}
