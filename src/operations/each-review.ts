import { INDEX } from '../gate/review/indexes.ts';
import type { ReviewState } from '../gate/review/state.ts';
import type { Store } from '../gate/store.ts';

const PAGE = 100;

export async function* eachReview(
  store: Store,
  { index = INDEX.reviews(), ascending = false } = {},
): AsyncGenerator<ReviewState> {
  let cursor: string | undefined;
  do {
    const page = await store.page(index, { cursor, limit: PAGE, ascending });
    yield* page;
    cursor = page.at(-1)?.id;
  } while (cursor);
}
