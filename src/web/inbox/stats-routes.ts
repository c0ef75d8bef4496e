import { Readable } from 'node:stream';
import type { Context } from 'hono';
import { pairLine, reviewsMatching, statsOf, type StatsFilter } from '../../gate/campaign/stats.ts';
import type { Review } from '../../gate/gate.ts';
import { show } from '../respond.ts';
import { drawStats, PERIODS, type StatsPage } from './stats.ts';
import type { SignedIn } from './top-bar.ts';

export type ListReviews = Parameters<typeof reviewsMatching>[0];

/** Bounds what one request holds in memory. */
const MAX_REVIEWS = 10_000;

function filterIn(context: Context): StatsPage['filter'] {
  const days = context.req.query('days') ?? '';
  return {
    campaign: (context.req.query('campaign') ?? '').trim(),
    days: Object.hasOwn(PERIODS, days) ? days : '30',
  };
}

const matching = ({ campaign, days }: StatsPage['filter']): StatsFilter => ({
  campaign: campaign.slice(0, 200) || undefined,
  since: Date.now() - Number(days) * 86_400_000,
});

/** Counts cover every channel. Text from drafts is shown only for reviews sent to the inbox. */
export async function statsPage(list: ListReviews, context: Context, user: SignedIn): Promise<Response> {
  const filter = filterIn(context);
  const reviews: Review[] = [];
  for await (const review of reviewsMatching(list, matching(filter))) {
    if (reviews.push(review) === MAX_REVIEWS) break;
  }
  const figures = statsOf(reviews);
  const own = reviews.filter(({ channel }) => channel === 'inbox');
  const words = own.length === reviews.length ? figures : statsOf(own);
  return show(context, drawStats({ filter, figures, words, cut: reviews.length === MAX_REVIEWS }, user));
}

export async function pairsDownload(list: ListReviews, context: Context): Promise<Response> {
  async function* lines(): AsyncGenerator<Uint8Array> {
    for await (const review of reviewsMatching(list, { ...matching(filterIn(context)), channel: 'inbox' })) {
      const line = pairLine(review);
      if (line) yield Buffer.from(line);
    }
  }
  return context.body(Readable.toWeb(Readable.from(lines())) as ReadableStream, 200, {
    'Content-Type': 'application/jsonl; charset=utf-8',
    'Content-Disposition': 'attachment; filename="pairs.jsonl"',
  });
}
