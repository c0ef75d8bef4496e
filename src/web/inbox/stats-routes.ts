import { ReadableStream as WebStream } from 'node:stream/web';
import { setImmediate as letOthersRun } from 'node:timers/promises';
import type { Context } from 'hono';
import {
  createStatsCounter,
  pairLine,
  reviewsMatching,
  type StatsFilter,
} from '../../gate/campaign/stats.ts';
import { show } from '../respond.ts';
import { drawStats, PERIODS, type StatsPage } from './stats.ts';
import type { SignedIn } from './top-bar.ts';

export type ListReviews = Parameters<typeof reviewsMatching>[0];

/** Bounds the time of one request. */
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
  const [figures, words] = [createStatsCounter(), createStatsCounter()];
  let read = 0;
  for await (const review of reviewsMatching(list, matching(filter))) {
    figures.add(review);
    if (review.channel === 'inbox') words.add(review);
    if (++read === MAX_REVIEWS) break;
    // The embedded store is synchronous, so a long count would otherwise block every request.
    await letOthersRun();
  }
  const page = { filter, figures: figures.stats(), words: words.stats(), cut: read === MAX_REVIEWS };
  return show(context, drawStats(page, user));
}

export async function pairsDownload(list: ListReviews, context: Context): Promise<Response> {
  async function* lines(): AsyncGenerator<Uint8Array> {
    for await (const review of reviewsMatching(list, { ...matching(filterIn(context)), channel: 'inbox' })) {
      const line = pairLine(review);
      if (line) yield Buffer.from(line);
    }
  }
  return context.body(WebStream.from(lines()) as ReadableStream, 200, {
    'Content-Type': 'application/jsonl; charset=utf-8',
    'Content-Disposition': 'attachment; filename="pairs.jsonl"',
  });
}
