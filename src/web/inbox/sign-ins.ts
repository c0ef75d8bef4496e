import type { Desk } from '../../gate/channel.ts';
import { sha256 } from '../../gate/content/json.ts';
import { readRecord, writeRecord } from '../../gate/records.ts';
import type { Person } from '../../gate/review/person.ts';
import type { Records } from '../../gate/store.ts';
import {
  addReviewer,
  findReviewer,
  listReviewers,
  personOf,
  randomToken,
  type InboxReviewer,
} from './reviewers.ts';

const DAY = 86_400_000;
const LIFETIME = { link: 7 * DAY, session: 30 * DAY };
const DOUBLE_CLICK = 60_000;

type Kind = keyof typeof LIFETIME;

/** Only a token's hash is stored, so a backup signs nobody in. */
const keyOf = (kind: Kind | 'used', token: string): string => `inbox:${kind}:${sha256(token)}`;

async function grant(records: Records, kind: Kind, { name, secretHash }: InboxReviewer): Promise<string> {
  const token = randomToken();
  await writeRecord(records, keyOf(kind, token), { name, secretHash }, LIFETIME[kind]);
  return token;
}

async function holderOf(records: Records, kind: Kind, token: string): Promise<InboxReviewer | undefined> {
  const granted = await readRecord<InboxReviewer>(records, keyOf(kind, token));
  const reviewer = granted && (await findReviewer(records, granted.name));
  return reviewer && reviewer.secretHash === granted?.secretHash ? reviewer : undefined;
}

/** Works once, within seven days. */
export async function signInLink(desk: Desk, reviewer: InboxReviewer): Promise<string> {
  return `${await desk.publicUrl()}/inbox/sign-in/${await grant(desk.records, 'link', reviewer)}`;
}

/** A sign-in link for this reviewer, who is added if need be. `secret` is known only for a new reviewer. */
export async function inviteReviewer(
  desk: Desk,
  name: string,
  email?: string,
): Promise<{ name: string; link: string; secret: string | undefined }> {
  const known = await findReviewer(desk.records, name);
  const { reviewer, secret } = known
    ? { reviewer: known, secret: undefined }
    : await addReviewer(desk.records, name, email);
  return { name: reviewer.name, link: await signInLink(desk, reviewer), secret };
}

/** Finds the reviewer behind a secret, link or session. An unknown or revoked one gives `undefined`. */
export interface SignIns {
  sessionLength: number;
  bySecret(secret: string): Promise<Person | undefined>;
  byLink(token: string): Promise<Person | undefined>;
  bySession(token: string): Promise<Person | undefined>;
  /** Uses the link up and returns a session. Only the same `nonce`, as from a double click, can do so again. */
  useLink(token: string, nonce: string): Promise<string | undefined>;
  useSecret(secret: string): Promise<string | undefined>;
  endSession(token: string): Promise<void>;
}

export function createSignIns(records: Records): SignIns {
  const asPerson = (reviewer: InboxReviewer | undefined): Person | undefined =>
    reviewer && personOf(reviewer);
  const ownerOf = async (secret: string): Promise<InboxReviewer | undefined> => {
    const hash = sha256(secret.trim());
    return (await listReviewers(records)).find(({ secretHash }) => secretHash === hash);
  };

  return {
    sessionLength: LIFETIME.session,
    bySecret: async (secret) => asPerson(await ownerOf(secret)),
    bySession: async (token) => asPerson(await holderOf(records, 'session', token)),
    byLink: async (token) =>
      (await records.get(keyOf('used', token)))
        ? undefined
        : asPerson(await holderOf(records, 'link', token)),
    endSession: (token) => records.delete(keyOf('session', token)),

    async useSecret(secret) {
      const reviewer = await ownerOf(secret);
      return reviewer && grant(records, 'session', reviewer);
    },

    async useLink(token, nonce) {
      const reviewer = await holderOf(records, 'link', token);
      if (!reviewer) return undefined;
      const key = keyOf('used', token);
      await records.put(key, `${sha256(nonce)} ${Date.now()}`, { ifAbsent: true, ttl: LIFETIME.link });
      const [user, at] = (await records.get(key))?.split(' ') ?? [];
      return user === sha256(nonce) && Date.now() - Number(at) < DOUBLE_CLICK
        ? grant(records, 'session', reviewer)
        : undefined;
    },
  };
}
