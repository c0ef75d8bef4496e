import type { Answer, Desk } from '../channel.ts';
import { hasIdOrEmail, personKey, samePerson, type Person } from '../review/person.ts';
import type { ReviewView } from '../review/view.ts';
import type { Campaign } from './campaign.ts';

const PAGE = 500;

/** Whose drafts are meant: one person's, on their own channel, in one campaign or in all. */
export interface ReviewerScope {
  person: Person;
  campaign?: Campaign | undefined;
  /**
   * Whether the person can see the place that this delivery went to, such as a private room. The rules take that
   * for granted, so a list has to ask. It is asked once for each address.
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

/** The drafts that this person could approve now, soonest deadline first. */
export async function waitingFor(desk: Desk, scope: ReviewerScope): Promise<ReviewView[]> {
  const { person, campaign } = scope;
  const checked = new Map<string, Promise<Answer>>();

  async function mayApprove(view: ReviewView): Promise<boolean> {
    const asked = view.requesterId !== undefined && hasIdOrEmail(person, view.requesterId);
    if (!view.open || asked || view.approvals.some((approver) => samePerson(approver, person))) return false;
    if (view.awaited.length === 0) return (await desk.check(view, person)).accepted;
    // Checking named approvers asks the channel who they are, so drafts that await the same people share one answer.
    const key = JSON.stringify([view.address, view.awaited.map(personKey)]);
    const answer = await remembered(checked, key, () => desk.check(view, person));
    // That draft may just have ended, which says nothing about this one.
    const settles = answer.accepted || answer.refusal.code === 'not-eligible';
    return settles ? answer.accepted : (await desk.check(view, person)).accepted;
  }

  const find = deliveryFinder(desk, scope, mayApprove);
  const views: ReviewView[] = [];
  let cursor: string | undefined;
  do {
    const query = { channel: person.channel, campaign, waiting: true, ascending: true, limit: PAGE, cursor };
    const { items, next } = await desk.list(query);
    views.push(...(await Promise.all(items.map(find))).filter((view) => view !== undefined));
    cursor = next ?? undefined;
  } while (cursor);
  const due = ({ deadline }: ReviewView): number => deadline ?? Number.MAX_SAFE_INTEGER;
  return views.toSorted((a, b) => due(a) - due(b));
}
