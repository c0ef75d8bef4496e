import type { Gate, Review } from '../../gate/gate.ts';

/** A row is `withdrawn` when it was corrected with `--withdraw-old`, and then changed back. */
export const UNANSWERED: string[] = ['reviewer-timeout', 'channel-unreachable', 'withdrawn'];
/** How the keys that are made from a draft's content begin. */
const CONTENT_KEY = 'all:';

export interface EarlierRuns {
  /** For each draft, the key of its latest review, or of a new one if it is to be asked again. */
  keys: string[];
  /** Reviews that still wait, of drafts that are not in the file as it is now. */
  leftOver: Review[];
  /** For each draft, whether no earlier run has opened it. */
  isNew: boolean[];
}

async function reviewsByKey(gate: Gate, campaign: string): Promise<Map<string, Review>> {
  const found = new Map<string, Review>();
  let cursor: string | null = null;
  do {
    const page: Awaited<ReturnType<Gate['list']>> = await gate.list({ campaign, cursor, limit: 500 });
    for (const review of page.items) if (review.key !== undefined) found.set(review.key, review);
    cursor = page.next;
  } while (cursor !== null);
  return found;
}

/** Matches a file's drafts, by the keys of their first reviews, with what earlier runs have opened. */
export async function readEarlierRuns(
  gate: Gate,
  campaign: string,
  firstKeys: string[],
  askAgain: boolean,
): Promise<EarlierRuns> {
  const reviews = await reviewsByKey(gate, campaign);
  const keys = firstKeys.map((first) => {
    const keyOf = (attempt: number): string => (attempt === 1 ? first : `${first}:again:${attempt}`);
    let attempt = 1;
    while (reviews.has(keyOf(attempt + 1))) attempt++;
    const status = reviews.get(keyOf(attempt))?.status;
    return keyOf(askAgain && status && UNANSWERED.includes(status) ? attempt + 1 : attempt);
  });
  const current = new Set(keys);
  const leftOver = [...reviews].flatMap(([key, review]) =>
    review.status === 'pending' && key.startsWith(CONTENT_KEY) && !current.has(key) ? review : [],
  );
  return { keys, leftOver, isNew: firstKeys.map((key) => !reviews.has(key)) };
}
