import type { Connection } from './connection.ts';

/** The keys that belong to one review, attachment or record, to BullMQ, or to the list of records. */
const LISTS_NO_REVIEWS = /^((r|a|b|s|blob|holders|record|bull):|records$|expiries$)/;

/** Deletes a review without reading it, so every index and queue has to be searched for its id. */
export async function purgeReview(connection: Connection, id: string): Promise<void> {
  const { prefix } = connection;
  let cursor = '0';
  do {
    const [next, keys] = await connection.script<[string, string[]]>('scan', cursor);
    const lists = keys.filter((key) => !LISTS_NO_REVIEWS.test(key.slice(prefix.length)));
    await connection.script('unlist', id, ...lists);
    cursor = next;
  } while (cursor !== '0');
  await connection.script('releaseBlobs', id);
  // Last, so that an interrupted purge can be run again.
  await connection.use((client) => client.del(['r', 'a'].map((kind) => `${prefix}${kind}:${id}`)));
}
