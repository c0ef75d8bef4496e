import { ImapFlow } from 'imapflow';
import { withLogin, type Credentials, type MailServer } from '../../channels/email/mail-server.ts';
import { DeliveryFault, messageOf, permanentFault } from '../../gate/errors.ts';
import { LARGEST_MESSAGE } from './read-message.ts';

export interface ImapFolder extends MailServer {
  folder: string;
}

/** How far the folder has been read. Unlike the "seen" flag, a person looking at the mailbox cannot move it. */
export interface Cursor {
  uidValidity: string;
  uid: number;
}

export interface Arrival {
  cursor: Cursor;
  /** When the mail server took it in, by the server's clock. */
  receivedAt: number;
  /** Undefined for a message that is too large to fetch. */
  raw: Buffer | undefined;
}

export interface ImapSession {
  /** Every message after the cursor, oldest first, fetched one at a time. */
  arrivals(after: Cursor | undefined): AsyncGenerator<Arrival>;
  flag(cursor: Cursor, flag: '\\Seen' | '\\Flagged'): Promise<void>;
  isOpen(): boolean;
  close(): void;
}

/** With no cursor, mail older than this is skipped: the mailbox may have had another use before. */
const FIRST_LOOK_MS = 30 * 86_400_000;

/** How long to leave a server that refused the login. Providers lock an account that keeps trying a wrong password. */
export const AFTER_REFUSAL_MS = 300_000;

const isLoginError = (error: unknown): boolean =>
  (error as { authenticationFailed?: true }).authenticationFailed === true;

function faultOf(cause: unknown, { host, port, folder }: ImapFolder): DeliveryFault {
  if (cause instanceof DeliveryFault) return cause;
  const server = `The IMAP server ${host}:${port}`;
  if (isLoginError(cause))
    return permanentFault(`${server} refused the login. Check the user and password in IMAP_URL.`);
  if ((cause as { mailboxMissing?: true }).mailboxMissing)
    return permanentFault(`${server} has no folder "${folder}". Check the path in IMAP_URL.`);
  return new DeliveryFault(`${server} is not answering (${messageOf(cause)}). Check IMAP_URL.`);
}

async function connect(
  server: ImapFolder,
  auth: Credentials | undefined,
  signal?: AbortSignal,
): Promise<ImapFlow> {
  signal?.throwIfAborted();
  const client = new ImapFlow({
    host: server.host,
    port: server.port,
    secure: server.tls === 'implicit',
    ...((server.tls === 'required' || server.tls === 'off') && { doSTARTTLS: server.tls === 'required' }),
    ...(auth && { auth }),
    logger: false,
    connectionTimeout: 20_000,
    socketTimeout: 90_000,
    autoIdleDelay: 100,
  });
  const close = (): void => client.close();
  signal?.addEventListener('abort', close);
  // A connection error also rejects the command in progress, and is reported there.
  client.on('error', close).once('close', () => signal?.removeEventListener('abort', close));
  try {
    await client.connect();
    await client.mailboxOpen(server.folder);
    return client;
  } catch (error) {
    close();
    throw error;
  }
}

/**
 * Logs in and opens the folder. A session that has closed is never opened again: make another.
 * @throws {DeliveryFault}
 */
export async function openImap(
  server: ImapFolder,
  { onMail, signal }: { onMail?: () => void; signal?: AbortSignal } = {},
): Promise<ImapSession> {
  const client = await withLogin(server, (login) => connect(server, login, signal), isLoginError).catch(
    (error: unknown) => {
      throw faultOf(error, server);
    },
  );
  if (onMail) client.on('exists', onMail);
  const uidValidity = String(client.mailbox && client.mailbox.uidValidity);

  async function* arrivals(after: Cursor | undefined): AsyncGenerator<Arrival> {
    const last = after?.uidValidity === uidValidity ? after.uid : undefined;
    // Without this, an open folder may not show what has just arrived.
    await client.noop();
    const query =
      last === undefined ? { since: new Date(Date.now() - FIRST_LOOK_MS) } : { uid: `${last + 1}:*` };
    const uids = await client.search(query, { uid: true });
    if (!uids) throw new Error('the search failed');

    // The range "N:*" holds the last message even when that is below N.
    for (const uid of uids.filter((found) => found > (last ?? 0)).sort((a, b) => a - b)) {
      const about = await client.fetchOne(`${uid}`, { size: true, internalDate: true }, { uid: true });
      const fits = about && (about.size ?? 0) <= LARGEST_MESSAGE;
      const whole = fits ? await client.fetchOne(`${uid}`, { source: true }, { uid: true }) : undefined;
      if (!client.usable) throw new Error('the connection closed');
      // A message that cannot be fetched was deleted after the search.
      if (about && (!fits || whole)) {
        const receivedAt = new Date(about.internalDate ?? Date.now()).getTime();
        yield { cursor: { uidValidity, uid }, receivedAt, raw: whole ? whole.source : undefined };
      }
    }
  }

  return {
    async *arrivals(after) {
      try {
        yield* arrivals(after);
      } catch (error) {
        client.close();
        throw faultOf(error, server);
      }
    },
    // Flags are only a courtesy to whoever looks at the mailbox, which may be read-only.
    async flag({ uid }, flag) {
      await client.messageFlagsAdd(`${uid}`, [flag], { uid: true }).catch(() => {});
    },
    isOpen: () => client.usable,
    close: () => client.close(),
  };
}
