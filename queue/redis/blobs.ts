import type { Blobs } from '../../src/gate/content/attachments.ts';
import { BLOB_PIECE, type Store } from '../../src/gate/store.ts';
import type { Client, Connection } from './connection.ts';

/** Reports a key of the wrong type as damage to this review. */
type ReadPart = <T>(id: string, act: (client: Client) => Promise<T>) => Promise<T>;

/** Reads attachments. `blob-scripts.ts` describes their keys. */
export function redisBlobs(
  connection: Connection,
  readPart: ReadPart,
): Pick<Store, 'blobs' | 'sharedBlobs' | 'blobPiece'> {
  const { prefix } = connection;
  const sharedBlobs = (id: string): Promise<string[]> =>
    readPart(id, (client) => client.smembers(`${prefix}s:${id}`));

  return {
    sharedBlobs,

    async blobs(id) {
      const [own, shared] = await Promise.all([
        readPart(id, (client) => client.hgetallBuffer(`${prefix}b:${id}`)),
        sharedBlobs(id),
      ]);
      const blobs: Blobs = new Map(Object.entries(own));
      for (const digest of shared) {
        const bytes = await readPart(id, (client) => client.getBuffer(`${prefix}blob:${digest}`));
        if (bytes) blobs.set(digest, bytes);
      }
      return blobs;
    },

    async blobPiece(id, sha256, piece) {
      const [first, last] = [piece * BLOB_PIECE, (piece + 1) * BLOB_PIECE - 1];
      return (await connection.script<Buffer | null>('readBlobBuffer', id, sha256, first, last)) ?? undefined;
    },
  };
}
