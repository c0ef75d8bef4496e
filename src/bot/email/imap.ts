import { ImapFlow, type FetchMessageObject, type FetchQueryObject } from 'imapflow';
import {
  quoteServer,
  withLogin,
  type Credentials,
  type MailServer,
} from '../../channels/email/mail-server.ts';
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
  /** Every message after the cursor, oldest first, in batches that together are no larger than the largest message. */
  arrivals(after: Cursor | undefined): AsyncGenerator<Arrival[]>;
  /** The header blocks of the newest messages. None is marked as seen. */
  latestHeaders(count: number): Promise<Buffer[]>;
  flag(uids: number[], flag: '\\Seen' | '\\Flagged'): Promise<void>;
  isOpen(): boolean;
  close(): void;
}

/** With no cursor, mail older than this is skipped: the mailbox may have had another use before. */
const FIRST_LOOK_MS = 30 * 86_400_000;

const LARGEST_BATCH = 50;

/** How long to leave a server that refused the login. Providers lock an account that keeps trying a wrong password. */
export const AFTER_REFUSAL_MS = 300_000;

/** What ImapFlow adds to an error. Its message for any refusal is "Command failed". */
interface ImapError {
  authenticationFailed?: true;
  mailboxMissing?: true;
  responseStatus?: string;
  responseText?: string;
  serverResponseCode?: string;
  /** The words of a BYE. */
  reason?: string;
}

/** A NO that passes by itself: RFC 5530's codes, and the words of servers that use none. */
const BUSY =
  /\[(?:UNAVAILABLE|INUSE|LIMIT|SERVERBUG|OVERQUOTA)\]|too many|temporar|try again|throttl|server unavailable|bandwidth/i;

function wordsOf(error: unknown): string {
  const { serverResponseCode: code, responseText, reason } = error as ImapError;
  return `${code ? `[${code}] ` : ''}${responseText ?? reason ?? messageOf(error)}`;
}

const isLoginError = (error: unknown): boolean =>
  (error as ImapError).authenticationFailed === true && !BUSY.test(wordsOf(error));

function faultOf(cause: unknown, imap: ImapFolder): DeliveryFault {
  if (cause instanceof DeliveryFault) return cause;
  const { mailboxMissing, responseStatus } = cause as ImapError;
  const server = `The IMAP server ${imap.host}:${imap.port}`;
  const said = quoteServer(wordsOf(cause), imap);
  if (isLoginError(cause)) {
    const secret =
      imap.login && 'tokens' in imap.login
        ? "user in IMAP_URL, and the app's access to that mailbox"
        : 'user and password in IMAP_URL';
    return permanentFault(`${server} refused the login (${said}). Check the ${secret}.`);
  }
  if (BUSY.test(said))
    return new DeliveryFault(
      `${server} is busy (${said}). If that lasts, close other programs that read this mailbox.`,
    );
  if (mailboxMissing)
    return permanentFault(`${server} has no folder "${imap.folder}" (${said}). Check the path in IMAP_URL.`);
  const what = responseStatus ? 'refused a command' : 'is not answering';
  return new DeliveryFault(`${server} ${what} (${said}). Check IMAP_URL.`);
}

async function connect(
  server: ImapFolder,
  auth: Credentials | undefined,
  onWarning: (error: unknown) => void,
  signal?: AbortSignal,
): Promise<ImapFlow> {
  signal?.throwIfAborted();
  const client = new ImapFlow({
    host: server.host,
    port: server.port,
    secure: server.tls === 'implicit',
    ...((server.tls === 'required' || server.tls === 'off') && { doSTARTTLS: server.tls === 'required' }),
    ...(auth && { auth }),
    logger: { debug() {}, info() {}, error() {}, warn: ({ err }: { err?: unknown }) => onWarning(err) },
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
  // ImapFlow answers a refused search with `false`, and gives the server's words only to its logger.
  let warning: unknown;
  const onWarning = (error: unknown): void => void (warning = error);
  const client = await withLogin(
    server,
    (login) => connect(server, login, onWarning, signal),
    isLoginError,
  ).catch((error: unknown) => {
    throw faultOf(error, server);
  });
  if (onMail) client.on('exists', onMail);
  const uidValidity = String(client.mailbox && client.mailbox.uidValidity);

  async function search(afterUid: number | undefined): Promise<number[]> {
    const query =
      afterUid === undefined ? { since: new Date(Date.now() - FIRST_LOOK_MS) } : { uid: `${afterUid + 1}:*` };
    warning = undefined;
    const uids = await client.search(query, { uid: true });
    if (!uids) throw warning ?? new Error('the search failed');
    // The range "N:*" holds the last message even when that is below N.
    return uids.filter((uid) => uid > (afterUid ?? 0)).sort((a, b) => a - b);
  }

  async function latestHeaders(count: number): Promise<Buffer[]> {
    const uids = (await search(undefined)).slice(-count);
    const found = uids.length > 0 ? await client.fetchAll(uids, { headers: true }, { uid: true }) : [];
    return found.flatMap(({ headers }) => headers ?? []);
  }

  /** A server may split a message's answer over several rows, and add rows about other messages. */
  async function fetch(uids: number[], query: FetchQueryObject): Promise<FetchMessageObject[]> {
    const rows = new Map<number, FetchMessageObject>();
    for (const row of await client.fetchAll(uids, query, { uid: true }))
      rows.set(row.seq, { ...rows.get(row.seq), ...row });
    return uids.flatMap((uid) => [...rows.values()].find((row) => row.uid === uid) ?? []);
  }

  async function fetchBatch(uids: number[]): Promise<{ batch: Arrival[]; rest: number[] }> {
    const next = uids.slice(0, LARGEST_BATCH);
    const listed = await fetch(next, { size: true, internalDate: true });
    let bytes = 0;
    const taken = listed.filter(({ size = 0 }, index) => (bytes += size) <= LARGEST_MESSAGE || index === 0);
    const fitting = taken.filter(({ size = 0 }) => size <= LARGEST_MESSAGE).map(({ uid }) => uid);
    const whole = fitting.length > 0 ? await fetch(fitting, { source: true }) : [];
    if (!client.usable) throw new Error('the connection closed');
    const batch = taken.flatMap(({ uid, internalDate = Date.now() }): Arrival[] => {
      const raw = whole.find((one) => one.uid === uid)?.source;
      // A message that cannot be fetched was deleted after the search.
      if (!raw && fitting.includes(uid)) return [];
      return [{ cursor: { uidValidity, uid }, receivedAt: new Date(internalDate).getTime(), raw }];
    });
    const firstLeft = listed[taken.length];
    return { batch, rest: uids.slice(firstLeft ? uids.indexOf(firstLeft.uid) : next.length) };
  }

  async function* arrivals(after: Cursor | undefined): AsyncGenerator<Arrival[]> {
    const last = after?.uidValidity === uidValidity ? after.uid : undefined;
    // Without this, an open folder may not show what has just arrived.
    await client.noop();
    for (let uids = await search(last); uids.length > 0;) {
      const { batch, rest } = await fetchBatch(uids);
      if (batch.length > 0) yield batch;
      uids = rest;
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
    latestHeaders: (count) =>
      latestHeaders(count).catch((error: unknown) => {
        throw faultOf(error, server);
      }),
    // Flags are only a courtesy to whoever looks at the mailbox, which may be read-only.
    async flag(uids, flag) {
      if (uids.length > 0) await client.messageFlagsAdd(uids, [flag], { uid: true }).catch(() => {});
    },
    isOpen: () => client.usable,
    close: () => client.close(),
  };
}
