import { randomBytes } from 'node:crypto';
import type { Desk } from '../channel.ts';
import { readRecord, writeRecord } from '../records.ts';
import { personKey, type Person } from '../review/person.ts';
import type { Submission } from '../review/submission.ts';
import type { DeliveryRef, ReviewView } from '../review/view.ts';
import { draftName } from './peer-findings.ts';
import { approversOf } from './waiting-for.ts';

const TOKEN_TTL = 12 * 3_600_000;

export interface LeftOut {
  id: string;
  title: string;
  /** A sentence for the reviewer. */
  reason: string;
  /** The person did this themselves, and can put it back. */
  setAside?: boolean;
}

export const leaveOut = (view: ReviewView, reason: string): LeftOut => ({
  id: view.id,
  title: draftName(view),
  reason,
});

export interface BatchOutcome {
  done: ReviewView[];
  leftOut: LeftOut[];
}

/** The versions that one person was shown, and what else an action on them needs. */
interface ShownVersions<Extra> {
  token: string;
  person: string;
  versions: (DeliveryRef & Pick<ReviewView, 'seen' | 'title'> & { approvers?: string[] })[];
  extra: Extra;
  /** The ids of the drafts that earlier offers of the same fix have dealt with. */
  except?: readonly string[] | undefined;
}

/** Kept in the store, because a form has no room for 200 hashes. The token is good for this person and purpose only. */
export async function saveShownVersions(
  desk: Desk,
  purpose: string,
  person: Person,
  views: ReviewView[],
  extra: unknown,
  except?: readonly string[],
): Promise<string> {
  const token = randomBytes(12).toString('hex');
  const versions = views.map((view) => {
    const { id, delivery, seen } = view;
    return { id, delivery, seen, title: draftName(view), approvers: approversOf(view).map(personKey) };
  });
  const shown: ShownVersions<unknown> = { token, person: personKey(person), versions, extra, except };
  await writeRecord(desk.records, `screen:${purpose}:${token}`, shown, TOKEN_TTL);
  return token;
}

export async function loadShownVersions<Extra>(
  desk: Desk,
  purpose: string,
  person: Person,
  token: string,
): Promise<ShownVersions<Extra> | undefined> {
  if (!/^[0-9a-f]{24}$/.test(token)) return undefined;
  const shown = await readRecord<ShownVersions<Extra>>(desk.records, `screen:${purpose}:${token}`);
  return shown?.person === personKey(person) ? shown : undefined;
}

type Act = Pick<Submission, 'verdict' | 'content' | 'confirms'> | string;

/**
 * One submission for each chosen draft, naming the version that was shown, so the rules refuse any that has moved on.
 * `actOn` gives what to submit, or the reason to leave the draft out. Doing it twice counts once.
 */
export async function submitEach(
  desk: Desk,
  person: Person,
  { token, versions }: ShownVersions<unknown>,
  only: readonly string[] | undefined,
  actOn: (view: ReviewView, approvedSince: Person[]) => Act | Promise<Act>,
): Promise<BatchOutcome> {
  const outcome: BatchOutcome = { done: [], leftOut: [] };
  for (const { title, seen, approvers = [], ...ref } of versions.filter(
    ({ id }) => only?.includes(id) ?? true,
  )) {
    const view = await desk.view(ref);
    // A changed draft gets the full submission too, because the rules would accept an empty one as a late remark.
    const act = view
      ? await actOn(
          view,
          approversOf(view).filter((one) => !approvers.includes(personKey(one))),
        )
      : {};
    const answer =
      typeof act === 'string' ? act : await desk.submit(ref, { ...act, id: `screen:${token}`, person, seen });
    if (typeof answer === 'string') outcome.leftOut.push({ id: ref.id, title, reason: answer });
    else if (answer.accepted) outcome.done.push(answer.view);
    else outcome.leftOut.push({ id: ref.id, title, reason: answer.refusal.message });
  }
  return outcome;
}
