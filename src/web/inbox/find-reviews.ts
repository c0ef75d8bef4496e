import { groupByCampaign } from '../../gate/campaign/campaign.ts';
import type { Desk } from '../../gate/channel.ts';
import { leaves } from '../../gate/content/content.ts';
import type { Page } from '../../gate/gate.ts';
import { isReviewId } from '../../gate/review/id.ts';
import { samePerson, type Person } from '../../gate/review/person.ts';
import type { ReviewView } from '../../gate/review/view.ts';
import { hasApproved } from '../review/page.ts';
import type { Search, Waiting } from './lists.ts';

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

/** Only sorts the list. Who may decide is checked when they do. */
function awaits(view: ReviewView, person: Person): boolean {
  return (
    !hasApproved(view, person) &&
    (view.awaited.length === 0 || view.awaited.some((one) => samePerson(one, person)))
  );
}

/** Oldest first. */
async function waitingFor(desk: Desk, person: Person, cursor: string | undefined): Promise<Waiting> {
  const { items, next } = await desk.list({
    channel: 'inbox',
    waiting: true,
    ascending: true,
    cursor,
    limit: PAGE_LENGTH,
  });
  return {
    mine: items.filter((view) => awaits(view, person)),
    others: items.filter((view) => !awaits(view, person)),
    next,
  };
}

/** A page of rows, of which a whole campaign is one, so that it never pushes other reviews out of sight. */
export async function waitingRows(desk: Desk, person: Person, cursor: string | undefined): Promise<Waiting> {
  const rows = await waitingFor(desk, person, cursor);
  const isFull = (): boolean => groupByCampaign([...rows.mine, ...rows.others]).length >= PAGE_LENGTH;
  for (let page = 1; page < MAX_PAGES && rows.next && !isFull(); page++) {
    const { mine, others, next } = await waitingFor(desk, person, rows.next);
    rows.mine.push(...mine);
    rows.others.push(...others);
    rows.next = next;
  }
  return rows;
}

/** The review that waits for this person after `from`, going round to the oldest. */
export async function nextFor(
  desk: Desk,
  person: Person,
  from: string | undefined,
): Promise<ReviewView | undefined> {
  for (let cursor of [from, undefined]) {
    for (let page = 0; page < MAX_PAGES; page++) {
      const { mine, next } = await waitingFor(desk, person, cursor);
      const found = mine.find(({ id }) => id !== from);
      if (found) return found;
      if (!next) break;
      cursor = next;
    }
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
