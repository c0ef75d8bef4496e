import { INDEX } from '../gate/review/indexes.ts';
import type { ReviewState } from '../gate/review/state.ts';
import type { PageQuery, Store } from '../gate/store.ts';

const PAGE = 100;

export async function* eachReview(
  store: Store,
  {
    index = INDEX.reviews(),
    ascending = false,
    onDamaged,
  }: Pick<PageQuery, 'ascending' | 'onDamaged'> & { index?: string } = {},
): AsyncGenerator<ReviewState> {
  let cursor: string | undefined;
  do {
    const page = await store.page(index, { cursor, limit: PAGE, ascending, onDamaged });
    yield* page;
    cursor = page[PAGE - 1]?.id;
  } while (cursor);
}
