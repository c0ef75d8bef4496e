import type { ListQuery, Page } from '../gate.ts';
import { DEFAULT_LIMIT, parseRequest, Query } from '../request.ts';
import { PAGE_IN_MEMORY } from '../store.ts';

export type ListPart<Item> = Page<Item> & { isLast: boolean };

/** The page that `list(query)` would give, a few reviews at a time. The last part has that page's `next`. */
export async function* listInParts<Item>(
  list: (query: ListQuery) => Promise<Page<Item>>,
  query: unknown,
): AsyncGenerator<ListPart<Item>> {
  const { limit = DEFAULT_LIMIT, cursor: first, ...filter } = parseRequest(Query, query, 'query');
  for (let left = limit, cursor = first, isLast = false; !isLast;) {
    const part = await list({ ...filter, cursor, limit: Math.min(left, PAGE_IN_MEMORY) });
    left -= part.items.length;
    cursor = part.next;
    isLast = left === 0 || cursor === null;
    yield { ...part, isLast };
  }
}
