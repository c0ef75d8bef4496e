import type { Slack } from '../src/sandbox/index.ts';
import { witnessedOf } from './cast/agent.ts';
import { formAt } from './cast/page-screen.ts';
import { MEMBERS } from './cast/plan.ts';
import type { Call } from './cast/service.ts';
import type { World } from './cast/world.ts';
import type { AuditEvent, Request, Review, ReviewRecord, Verdict } from './check/record.ts';
import { inParallel } from './in-parallel.ts';
import { until } from './until.ts';

export const SETTLING_LIMIT = 60_000;
const CREDITS: [Verdict, RegExp][] = [
  ['approved', /(?:✅|Signed off by) [^".]*/g],
  ['rejected', /Rejected by [^".]*/g],
  ['changes-requested', /Changes requested by [^".]*/g],
];

export async function listReviews<Item = Review>(call: Call, query = ''): Promise<Item[]> {
  const reviews: Item[] = [];
  for (let cursor: string | null = ''; cursor !== null;) {
    const path: string = `/reviews?limit=500${query}${cursor && `&cursor=${cursor}`}`;
    const { value } = await call<{ items: Item[]; next: string | null }>(path);
    reviews.push(...value.items);
    cursor = value.next;
  }
  return reviews;
}

/** Gives the gates time to end what is pending and to take the last buttons away. */
export async function settle(world: World): Promise<void> {
  const settled = async (): Promise<boolean> =>
    (await listReviews(world.call, '&status=pending')).length === 0 &&
    world.slack.messages({ button: /./, thread: false }).length === 0;
  await until(settled, SETTLING_LIMIT, 500);
}

/** Whom each version of each card named, by the card's `ts`. */
function creditsByCard(slack: Slack): Map<unknown, ReviewRecord['credited']> {
  const members = MEMBERS.map((name) => slack.person(name));
  const credits = new Map<unknown, ReviewRecord['credited']>();
  for (const { args } of slack.calls('chat.update')) {
    const shown = JSON.stringify(args.blocks);
    const named = CREDITS.flatMap(([verdict, words]) =>
      members
        .filter(({ realName }) => shown.match(words)?.some((phrase) => phrase.includes(realName)))
        .map(({ id }) => ({ personId: id, verdict })),
    );
    credits.set(args.ts, [...(credits.get(args.ts) ?? []), ...named]);
  }
  return credits;
}

/** One record for each review that an agent was told of or that the gate lists. `requests` is by title. */
export async function gather(world: World, requests: Map<string, Request>): Promise<ReviewRecord[]> {
  const { slack, arrivals, call, witnessed } = world;
  const finals = new Map((await listReviews(call)).map((review) => [review.id, review]));
  const credits = creditsByCard(slack);
  const reads = slack.calls('conversations.replies');
  const ids = [...new Set([...witnessed.keys(), ...finals.keys()])];
  const records: ReviewRecord[] = [];

  await inParallel(16, ids.values(), async (id) => {
    const seen = witnessedOf(world, id);
    const final = finals.get(id);
    const cards = arrivals.cards(id);
    const links = arrivals.links(id);
    const liveControls = cards.filter(({ buttons }) => buttons.length > 0).map(({ ts }) => `card ${ts}`);
    for (const link of final ? new Set(links) : [])
      if (await formAt(link)) liveControls.push('a review page');
    records.push({
      ...seen,
      id,
      request: requests.get((final ?? seen.sightings[0]?.review)?.title ?? '')!,
      credited: cards.flatMap(({ ts }) => credits.get(ts) ?? []),
      threadReads: reads
        .filter(({ args }) => cards.some(({ ts }) => ts === args.ts))
        .map(({ at, error }) => ({ at, error })),
      messages: cards.length + links.length,
      liveControls,
      final,
      events: (await call<{ items?: AuditEvent[] }>(`/reviews/${id}/events`)).value.items ?? [],
    });
  });
  return records;
}
