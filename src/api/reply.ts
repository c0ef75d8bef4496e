// Replies that can be large are written as the caller reads them.
import { randomUUID } from 'node:crypto';
import { mapAttachments, storedBytesOf, type StoredBytes } from '../gate/content/attachments.ts';
import { listInParts, type ListPart } from '../gate/service/list-in-parts.ts';
import type { Reviews, StoredReview } from '../gate/service/reviews.ts';
import type { StreamAttachment } from '../gate/service/stream-attachment.ts';

/** JSON text in parts, with its length in bytes if that is known. */
export class StreamedJson {
  readonly parts: AsyncIterable<string>;
  readonly length: number | undefined;

  constructor(parts: AsyncIterable<string>, length?: number) {
    this.parts = parts;
    this.length = length;
  }
}

/** A review whose result has its attachments in base64. */
export async function reviewReply(review: StoredReview, streamAttachment: StreamAttachment): Promise<object> {
  const { id, result } = review;
  const wanted = result ? storedBytesOf(result.content) : [];
  if (!result || wanted.length === 0) return review;

  const found = new Map<unknown, AsyncIterable<Uint8Array> | undefined>();
  for (const bytes of wanted) found.set(bytes, await streamAttachment(id, bytes));
  const files: AsyncIterable<Uint8Array>[] = [];
  // Stands for each file in the JSON text. It is random, so no content holds it.
  const gap = randomUUID();
  let length = 0;
  const content = mapAttachments(result.content, (entry) => {
    const file = found.get(entry['content']);
    if (!file) return entry;
    files.push(file);
    length += 4 * Math.ceil((entry['content'] as StoredBytes).size / 3);
    return { ...entry, content: gap, encoding: 'base64' };
  });
  const texts = JSON.stringify({ ...review, result: { ...result, content } }).split(gap);

  async function* parts(): AsyncGenerator<string> {
    for (const [index, text] of texts.entries()) {
      yield text;
      for await (const piece of files[index] ?? [])
        yield Buffer.from(piece.buffer, piece.byteOffset, piece.length).toString('base64');
    }
  }
  return new StreamedJson(parts(), length + Buffer.byteLength(texts.join('')));
}

/** A page of a list. Its first part is read at once, so that an error there gets its status. */
export async function pageReply(reviews: Reviews, query: unknown): Promise<object> {
  const reading = listInParts((part) => reviews.list(part), query);
  let { isLast, ...part } = (await reading.next()).value as ListPart<StoredReview>;
  if (isLast) return part;

  async function* parts(): AsyncGenerator<string> {
    const damaged = new Set<string>();
    let sent = 0;
    yield '{"items":[';
    for (;;) {
      for (const item of part.items) yield (sent++ > 0 ? ',' : '') + JSON.stringify(item);
      for (const id of part.damaged ?? []) damaged.add(id);
      if (isLast) break;
      ({ isLast, ...part } = (await reading.next()).value as ListPart<StoredReview>);
    }
    const rest = { next: part.next, ...(damaged.size > 0 && { damaged: [...damaged] }) };
    yield `],${JSON.stringify(rest).slice(1)}`;
  }
  return new StreamedJson(parts());
}
