import type { StoredBytes } from '../content/attachments.ts';
import { StoreUnavailableError } from '../errors.ts';
import { BLOB_PIECE, type Store } from '../store.ts';

/** Gives `undefined` when the review holds no such attachment. Otherwise it yields exactly `size` bytes, or throws. */
export type StreamAttachment = (
  id: string,
  bytes: StoredBytes,
) => Promise<AsyncIterable<Uint8Array> | undefined>;

/** Each piece is read when it is asked for, so a slow reader holds one piece in memory, not the file. */
export function attachmentStreams(store: Store): StreamAttachment {
  async function* pieces(id: string, { sha256, size }: StoredBytes): AsyncGenerator<Uint8Array> {
    for (let at = 0; at < size; at += BLOB_PIECE) {
      const piece = await store.blobPiece(id, sha256, at / BLOB_PIECE);
      if (piece?.length !== Math.min(BLOB_PIECE, size - at))
        throw new StoreUnavailableError(`An attachment of review ${id} is damaged, or was just deleted.`);
      yield piece;
    }
  }
  return async (id, bytes) => (await store.blobPiece(id, bytes.sha256, 0)) && pieces(id, bytes);
}
