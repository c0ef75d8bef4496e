import { LRUCache } from 'lru-cache';
import { snapshot } from '../../gate/content/content.ts';
import { hashJson } from '../../gate/content/json.ts';
import { ReviewNotFoundError } from '../../gate/errors.ts';
import type { Content, GateLevel, Review, ReviewOptions } from '../../gate/gate.ts';
import { withSignal } from '../../gate/time/timeout.ts';
import { isUnanswered } from '../explain.ts';
import { REMEMBER_REJECTION, type AgentGate } from '../review-call.ts';

const MAX_REMEMBERED = 1000;

/** Set by the operator. The model cannot change any of it through a tool. */
export interface McpPolicy {
  /** Servers with the same name share their reviews, also across restarts. */
  name: string;
  level: GateLevel;
  channel: string | undefined;
  /** How long one wait lasts, in milliseconds. */
  maxWait: number;
  options: ReviewOptions;
}

interface Draft extends Pick<ReviewOptions, 'title' | 'context' | 'links' | 'schema'> {
  content: Content;
}

export interface OwnReviews {
  request(draft: Draft): Promise<Review<unknown>>;
  revise(id: string, draft: Draft): Promise<Review<unknown>>;
  /** Returns the review when it ends, or still pending after `maxWait`. */
  wait(id: string, cancelled: AbortSignal): Promise<Review<unknown>>;
  withdraw(id: string): Promise<Review<unknown>>;
}

type Earlier = Promise<Review<unknown> | undefined>;

/** The part of a gate that one MCP server may touch: the reviews that were requested under its name. */
export function ownReviews(
  gate: AgentGate,
  { name, level, channel, maxWait, options }: McpPolicy,
): OwnReviews {
  const requestedBy = `${name} (MCP)`;
  /** By content hash, so that a repeated request joins the pending review. */
  const latest = new LRUCache<string, Earlier>({ max: MAX_REMEMBERED });

  async function open(draft: Draft, revises?: string): Promise<Review<unknown>> {
    const { content, title, context, links, schema } = draft;
    const review = await gate.open(content, level, channel, {
      ...options,
      title,
      context,
      links,
      schema,
      requestedBy,
      revises,
      rememberRejection: REMEMBER_REJECTION,
    });
    if (review.requestedBy === requestedBy || !review.result || review.result.approved) return review;
    // Another caller's identical draft was rejected. The outcome applies here, but their feedback is private.
    const result = { approved: false, outcome: review.result.outcome, content, comments: [], reviewers: [] };
    return { ...review, id: null, round: 1, result };
  }

  async function own(id: string): Promise<Review> {
    const review = await gate.get(id).catch((error: unknown) => {
      if (!(error instanceof ReviewNotFoundError)) throw error;
    });
    if (review?.requestedBy === requestedBy) return review;
    throw new ReviewNotFoundError(
      'No review of yours has this id. Use the reviewId that request_review gave.',
    );
  }

  async function joinOrOpen(draft: Draft, last: Earlier | undefined): Promise<Review<unknown>> {
    const earlier = await last;
    const current = earlier?.id && earlier.status === 'pending' ? await gate.get(earlier.id) : undefined;
    return current?.status === 'pending' ? current : open(draft);
  }

  function remember(
    draft: Draft,
    opening: (last: Earlier | undefined) => Promise<Review<unknown>>,
  ): Promise<Review<unknown>> {
    const hash = hashJson(snapshot(draft.content));
    const last = latest.get(hash);
    const review = opening(last);
    latest.set(
      hash,
      review.catch(() => last),
    );
    return review;
  }

  return {
    request: (draft) => remember(draft, (last) => joinOrOpen(draft, last)),
    revise: (id, draft) => remember(draft, async () => open(draft, (await own(id)).id ?? id)),
    withdraw: async (id) => gate.withdraw((await own(id)).id ?? id),

    wait: (id, cancelled) =>
      withSignal({ signals: [cancelled], limit: maxWait }, async (signal) => {
        const review = await own(id);
        if (review.status !== 'pending') return review;
        await gate.wait(id, { signal }).catch((error: unknown) => {
          if (!signal.aborted && !isUnanswered(error)) throw error;
        });
        return signal.aborted ? review : gate.get(id);
      }),
  };
}
