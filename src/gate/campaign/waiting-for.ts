import type { Answer, Desk } from '../channel.ts';
import { hasIdOrEmail, personKey, samePerson, type Person } from '../review/person.ts';
import type { PendingApproval, ReviewView, ShownComment } from '../review/view.ts';
import type { Campaign } from './campaign.ts';

const PAGE = 500;

/** Whose drafts are meant: one person's, on their own channel, in one campaign or in all. */
export interface ReviewerScope {
  person: Person;
  campaign?: Campaign | undefined;
  /**
   * Whether the person can see the place that this delivery went to, such as a private room. The rules assume
   * that whoever answers could see it, so a list has to check. Called once for each address.
   */
  sees(address: string): boolean | Promise<boolean>;
}

function remembered<T>(known: Map<string, T>, key: string, find: () => T): T {
  if (!known.has(key)) known.set(key, find());
  return known.get(key) as T;
}

/** Gives the latest delivery of a review that the person can see and that passes `wanted`. */
export function deliveryFinder(
  desk: Desk,
  scope: ReviewerScope,
  wanted: (view: ReviewView) => boolean | Promise<boolean>,
): (latest: ReviewView) => Promise<ReviewView | undefined> {
  const seen = new Map<string, boolean | Promise<boolean>>();
  return async (latest) => {
    for (let delivery = latest.delivery; delivery >= 0; delivery--) {
      const view = delivery === latest.delivery ? latest : await desk.view({ id: latest.id, delivery });
      if (
        view &&
        (await remembered(seen, view.address, () => scope.sees(view.address))) &&
        (await wanted(view))
      )
        return view;
    }
    return undefined;
  };
}

export function hasApproved({ approvals }: ReviewView, person: Person): boolean {
  return approvals.some((approver) => samePerson(approver, person));
}

export const pendingApprovalOf = (view: ReviewView, person: Person): PendingApproval | undefined =>
  view.pendingApprovals.find((pending) => samePerson(pending.person, person));

/** Those whose approval, counted or pending, an edit would void. */
export const approversOf = ({ approvals, pendingApprovals }: ReviewView): Person[] => [
  ...approvals,
  ...pendingApprovals.map(({ person }) => person),
];

/** The ids of the remarks that this person must be shown, and confirm, before their approval counts. */
export function remarksToConfirm({ comments }: ReviewView, person: Person): string[] {
  const isUnread = ({ remark, author }: ShownComment): boolean =>
    remark !== undefined && ![author, ...remark.confirmedBy].some((one) => samePerson(one, person));
  return comments.filter(isUnread).map(({ id }) => id);
}

export const isOwnRequest = ({ requesterId }: ReviewView, person: Person): boolean =>
  requesterId !== undefined && hasIdOrEmail(person, requesterId);

export const awaitsVerdict = (view: ReviewView, person: Person): boolean =>
  view.open && !hasApproved(view, person) && !pendingApprovalOf(view, person);

const due = ({ deadline }: ReviewView): number => deadline ?? Number.MAX_SAFE_INTEGER;

/** Soonest deadline first, then oldest first. */
export const byDeadline = (a: ReviewView, b: ReviewView): number =>
  due(a) - due(b) || (a.id < b.id ? -1 : +(a.id > b.id));

/** Open reviews, soonest deadline first. */
export interface WaitingReviews {
  /** Those that the person can see and could approve now. */
  mine: ReviewView[];
  /** The rest, including any that `sees` rules out. */
  others: ReviewView[];
  /** The cursor of the newer reviews that were not read. */
  next: string | null;
}

export const waitingFor = async (desk: Desk, scope: ReviewerScope): Promise<ReviewView[]> =>
  (await readWaiting(desk, scope)).mine;

/** Reads the open reviews on this person's channel, from `cursor`. `limit` bounds the cost, by reading only the oldest. */
export async function readWaiting(
  desk: Desk,
  scope: ReviewerScope,
  { cursor, limit = Infinity }: { cursor?: string | undefined; limit?: number } = {},
): Promise<WaitingReviews> {
  const { person, campaign } = scope;
  const checked = new Map<string, Promise<Answer>>();

  async function mayApprove(view: ReviewView): Promise<boolean> {
    if (isOwnRequest(view, person) || !awaitsVerdict(view, person)) return false;
    if (view.awaited.length === 0) return (await desk.check(view, person)).accepted;
    // Checking named approvers asks the channel who they are, so drafts that await the same people share one answer.
    const key = JSON.stringify([view.address, view.awaited.map(personKey)]);
    const answer = await remembered(checked, key, () => desk.check(view, person));
    // That draft may just have ended, which says nothing about this one.
    const settles = answer.accepted || answer.refusal.code === 'not-eligible';
    return settles ? answer.accepted : (await desk.check(view, person)).accepted;
  }

  const find = deliveryFinder(desk, scope, mayApprove);
  const mine: ReviewView[] = [];
  const others: ReviewView[] = [];
  const query = { channel: person.channel, campaign, waiting: true, ascending: true };
  for (let unread = limit; unread > 0; unread -= PAGE) {
    const { items, next } = await desk.list({ ...query, cursor, limit: Math.min(PAGE, unread) });
    const found = await Promise.all(items.map(find));
    mine.push(...found.filter((view) => view !== undefined));
    others.push(...items.filter((_view, index) => !found[index]));
    cursor = next ?? undefined;
    if (!cursor) break;
  }
  return { mine: mine.toSorted(byDeadline), others: others.toSorted(byDeadline), next: cursor ?? null };
}
