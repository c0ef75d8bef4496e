import type { MailServer } from './mail-server.ts';
import { isSenderRefused } from './smtp-faults.ts';
import { createConnections } from './smtp-pool.ts';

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
  /** The API key whose share of a limit it uses. */
  owner?: string | undefined;
}

export interface Smtp {
  /**
   * @returns The Message-ID under which it went out: some relays replace ours.
   * @throws {DeliveryFault}
   */
  send(mail: OutgoingMail, signal?: AbortSignal): Promise<string>;
  /** Throws if it is known that a mail for this API key would have to wait. */
  checkRoom?(owner: string | undefined): void;
  /** Connects and logs in, and sends nothing. */
  check(): Promise<unknown>;
}

const withoutTag = (address: string): string => address.toLowerCase().replace(/\+[^@]*/, '');

/**
 * The `To` header. Gmail answers a mail from yourself at its `To` and ignores `Reply-To`, so there it holds the reply
 * key. Gmail also puts the login's address in place of a `From` that is no alias of it.
 */
function toHeader({ to, from, replyTo }: OutgoingMail, { login }: MailServer): Mailbox {
  const isToSelf = [from.address, login?.user ?? ''].map(withoutTag).includes(withoutTag(to));
  return (isToSelf && replyTo) || { name: '', address: to };
}

export function createSmtp(server: MailServer, maxConnections: number): Smtp {
  const connect = createConnections(server, { maxConnections, maxRecipients: 1 });
  let refusesBounceAddress = false;

  async function submit(mail: OutgoingMail, sender: string, signal?: AbortSignal): Promise<string> {
    const {
      to,
      replyTo,
      bounceTo: _bounceTo,
      owner: _owner,
      isAnswer,
      references = [],
      attachments = [],
      ...fields
    } = mail;
    const sent = await connect((transport) =>
      transport.sendMail({
        ...fields,
        to: toHeader(mail, server),
        envelope: { from: sender, to: [to] },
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
  }

  async function send(mail: OutgoingMail, signal?: AbortSignal): Promise<string> {
    if (!mail.bounceTo || refusesBounceAddress) return submit(mail, mail.from.address, signal);
    return submit(mail, mail.bounceTo, signal).catch(async (error: unknown) => {
      if (!isSenderRefused(error)) throw error;
      // Some relays let an account send only as its own address. Bounces are then known by the Message-ID.
      const messageId = await submit(mail, mail.from.address, signal);
      refusesBounceAddress = true;
      return messageId;
    });
  }

  return { send, check: () => connect((transport) => transport.verify()) };
}
