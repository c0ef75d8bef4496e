import type { Desk } from '../channel.ts';
import { sha256 } from '../content/json.ts';
import { unlessDamaged } from '../damage.ts';
import { readRecord, writeRecord } from '../records.ts';
import { personKey, type Person } from '../review/person.ts';
import type { DeliveryRef, ReviewView } from '../review/view.ts';
import { countOf, refsIn, type Group } from './groups.ts';
import { awaitsVerdict, groupsFor, waitingAmong, type ReviewerScope } from './waiting-for.ts';

/** A lease only keeps reviewers apart. It never stops anyone from deciding. */
const LEASE = 3 * 60_000;
const SKIPS_TTL = 4 * 3_600_000;
const MAX_SKIPS = 1000;

interface Turn {
  /** `undefined` when every waiting draft is with another reviewer or was skipped just now. */
  view: ReviewView | undefined;
  /** How many drafts wait for this person, with this one. */
  left: number;
  /** This person skipped it before, and nothing else is free. */
  again: boolean;
}

export interface Move {
  /** The id of a draft to move to the end of this person's queue. */
  skip?: string | undefined;
  /** The id of a draft to show if it still waits, even if another reviewer has it open. */
  prefer?: string | undefined;
}

interface QueuePosition {
  holding?: string | undefined;
  skipped: string[];
}

const positionKey = (person: Person): string => `queue:${sha256(personKey(person)).slice(0, 32)}`;

async function readPosition(desk: Desk, person: Person): Promise<QueuePosition> {
  return (await readRecord(desk.records, positionKey(person))) ?? { skipped: [] };
}

function hold(desk: Desk, person: Person, id: string, ttl: number): Promise<boolean> {
  return desk.lease(`draft:${id}`, personKey(person), ttl);
}

/** The drafts named in `first`, then the others by deadline, and the skipped ones last. */
async function* candidates(
  desk: Desk,
  scope: ReviewerScope,
  groups: Group[],
  { first, skipped }: { first: string[]; skipped: string[] },
): AsyncGenerator<DeliveryRef> {
  yield* await waitingAmong(desk, scope, first);
  const last = new Map<string, DeliveryRef | undefined>(skipped.map((id) => [id, undefined]));
  for await (const ref of refsIn(desk, groups)) {
    if (last.has(ref.id)) last.set(ref.id, ref);
    else yield ref;
  }
  for (const ref of last.values()) if (ref) yield ref;
}

/** The draft for this person, until they answer or skip it. Nobody else is given it for a few minutes. */
export async function nextDraft(
  desk: Desk,
  scope: ReviewerScope,
  { skip, prefer }: Move = {},
): Promise<Turn> {
  const { person } = scope;
  const [groups, position] = await Promise.all([groupsFor(desk, scope), readPosition(desk, person)]);
  const skipped = skip
    ? [...position.skipped.filter((id) => id !== skip), skip].slice(-MAX_SKIPS)
    : position.skipped;
  const first = [...new Set([prefer, position.holding])].filter((id) => id !== undefined);

  let view: ReviewView | undefined;
  for await (const candidate of candidates(desk, scope, groups, { first, skipped })) {
    if (candidate.id === skip) continue;
    if (!(await hold(desk, person, candidate.id, LEASE)) && candidate.id !== prefer) continue;
    // Its last holder may have answered it since the list was read.
    const answer = await unlessDamaged(desk.check(candidate, person));
    if (answer?.accepted && awaitsVerdict(answer.view, person)) view = answer.view;
    else await hold(desk, person, candidate.id, 0);
    if (view) break;
  }
  if (position.holding && position.holding !== view?.id) await hold(desk, person, position.holding, 0);
  await writeRecord(desk.records, positionKey(person), { holding: view?.id, skipped }, SKIPS_TTL);
  const again = view !== undefined && view.id !== prefer && skipped.includes(view.id);
  return { view, left: Math.max(countOf(groups), view ? 1 : 0), again };
}

/** Frees the draft that this person was looking at, for when they close the queue. */
export async function leaveQueue(desk: Desk, person: Person): Promise<void> {
  const { holding } = await readPosition(desk, person);
  if (holding) await hold(desk, person, holding, 0);
}
