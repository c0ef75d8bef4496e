import { refsIn } from '../../gate/campaign/groups.ts';
import { groupsFor, isOwnRequest, type ReviewerScope } from '../../gate/campaign/waiting-for.ts';
import type { Desk } from '../../gate/channel.ts';
import { leaves } from '../../gate/content/content.ts';
import type { Page } from '../../gate/gate.ts';
import { isReviewId } from '../../gate/review/id.ts';
import type { Person } from '../../gate/review/person.ts';
import type { DeliveryRef, ReviewView } from '../../gate/review/view.ts';
import { placeOf } from '../../gate/review/waiting-groups.ts';
import { remarksHoldingApproval } from '../../present/remarks.ts';
import type { Search } from './lists.ts';

const PAGE_LENGTH = 50;
/** How many pages one request reads through before it offers to go on. */
const MAX_PAGES = 20;

export const reviewId = (text: string | null | undefined): string | undefined =>
  isReviewId(text) ? text : undefined;

export async function findDelivery(
  desk: Desk,
  text: string | undefined,
  wanted: (view: ReviewView) => boolean | Promise<boolean>,
): Promise<ReviewView | undefined> {
  const id = reviewId(text);
  let latest: ReviewView | undefined;
  for (let delivery = 0; ; delivery++) {
    const view = id === undefined ? undefined : await desk.view({ id, delivery });
    if (!view) return latest;
    if (await wanted(view)) latest = view;
  }
}

/** A review that never came to the inbox cannot be read there. */
export const inboxDelivery = (desk: Desk, id: string | undefined): Promise<ReviewView | undefined> =>
  findDelivery(desk, id, ({ address }) => address === 'inbox');

export const inboxScope = (person: Person): ReviewerScope => ({
  person,
  sees: (address) => address === 'inbox',
});

/** The reviews in which this person could let someone else's approval through. */
export async function waitingToBeLetThrough(desk: Desk, person: Person): Promise<ReviewView[]> {
  const { items } = await desk.list({ channel: 'inbox', holding: true, limit: PAGE_LENGTH, ascending: true });
  const held = items.filter((view) => remarksHoldingApproval(view).length > 0 && !isOwnRequest(view, person));
  const answers = await Promise.all(held.map((view) => desk.check(view, person)));
  return held.filter(
    (_view, index) => answers[index]!.accepted || answers[index]!.refusal?.code === 'moved-on',
  );
}

/** The review that follows `from` in this person's list, going round to the first. */
export async function nextFor(
  desk: Desk,
  person: Person,
  from: string | undefined,
): Promise<DeliveryRef | undefined> {
  const [mine, last] = await Promise.all([groupsFor(desk, inboxScope(person)), inboxDelivery(desk, from)]);
  for (const after of last ? [placeOf(last), ''] : ['']) {
    for await (const ref of refsIn(desk, mine, after))
      if (ref.id !== from && (await desk.views(ref.id)).length > 0) return ref;
  }
  return undefined;
}

const fold = (text: string): string => text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();

function searchedText(view: ReviewView): string {
  const { title, context, requestedBy, owner, campaign, reason, content, original, reviewers, comments } =
    view;
  return fold(
    [
      [title, context, requestedBy, owner, campaign, reason],
      [content, original].flatMap((text) =>
        leaves(text).map(({ value }) => (typeof value === 'object' ? '' : value)),
      ),
      reviewers.map(({ name }) => name),
      comments.flatMap(({ by, text }) => [by, text]),
    ]
      .flat()
      .join('\n'),
  );
}

/** The reviews that hold all the words, newest first. */
export async function searchHistory(
  desk: Desk,
  { words, status }: Search,
  from: string | undefined,
): Promise<Page<ReviewView>> {
  const wanted = fold(words).split(/\s+/).filter(Boolean);
  const matches = (view: ReviewView): boolean => {
    if (status && view.status !== status) return false;
    const text = wanted.length > 0 ? searchedText(view) : '';
    return wanted.every((word) => word === view.id || text.includes(word));
  };
  const found: ReviewView[] = [];
  let cursor = from;
  for (let page = 0; page < MAX_PAGES && found.length < PAGE_LENGTH; page++) {
    const { items, next } = await desk.list({ channel: 'inbox', cursor, limit: PAGE_LENGTH });
    found.push(...items.filter(matches));
    if (!next) return { items: found, next };
    cursor = next;
  }
  return { items: found, next: cursor ?? null };
}
