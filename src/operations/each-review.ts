import { INDEX } from '../gate/review/indexes.ts';
import type { ReviewState } from '../gate/review/state.ts';
import type { Store } from '../gate/store.ts';

const PAGE = 100;

export async function* eachReview(
  store: Store,
  { index = INDEX.reviews(), ascending = false } = {},
): AsyncGenerator<ReviewState> {
  let page = await store.page(index, { limit: PAGE, ascending });
  while (page.length > 0) {
    yield* page;
    page = await store.page(index, { cursor: page.at(-1)?.id, limit: PAGE, ascending });
  }
}
