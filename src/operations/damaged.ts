import { damagedRecord, damagedReview, unlessDamaged } from '../gate/damage.ts';
import { InvalidRequestError } from '../gate/errors.ts';
import type { Log } from '../gate/log.ts';
import { isReviewId } from '../gate/review/id.ts';
import { INDEX } from '../gate/review/indexes.ts';
import { EMPTIED_AT, isSharedValue, REMOVAL_NOTE_HOURS, removalNote } from '../gate/shared-values.ts';
import type { Check, RunWork, Store } from '../gate/store.ts';
import { counted } from '../gate/text/format.ts';
import { mayBeDamagedRecord, surveyRecords } from './damaged-records.ts';
import { eachReview } from './each-review.ts';

const SEARCH_LIMIT = 15_000;
const NAMED = 10;
const PAUSE = 3_600_000;

/** For `doctor`. A store that is too large to read in time is searched from its newest review. */
export async function checkForDamage(store: Store): Promise<Check[]> {
  const name = 'stored reviews';
  const problems: string[] = [];
  const onDamaged = (id: string): unknown => problems.push(damagedReview(id).message);
  const until = performance.now() + SEARCH_LIMIT;
  let read = 0;
  let whole = true;
  for await (const { id } of eachReview(store, { onDamaged })) {
    await unlessDamaged(store.entries(id), () => onDamaged(id));
    read++;
    whole = performance.now() < until;
    if (!whole) break;
  }
  for (const key of (await surveyRecords(store.records)).damaged) problems.push(damagedRecord(key).message);

  if (problems.length > NAMED)
    problems.splice(
      NAMED,
      Infinity,
      `${problems.length - NAMED} more. human-gate audit verify names every review.`,
    );
  if (problems.length > 0) return problems.map((detail) => ({ name, status: 'fail', detail }));
  const rest = whole ? '' : ' These are the newest: human-gate audit verify reads them all.';
  return [{ name, status: 'ok', detail: `${counted(read, 'review')} can be read.${rest}` }];
}

/** A review whose state has vanished reads like an unknown one, but a list still stumbles on it. */
async function isListedAsDamaged(store: Store, id: string): Promise<boolean> {
  const damaged: string[] = [];
  await store.page(INDEX.reviews(), { cursor: `${id}0`, limit: 1, onDamaged: (one) => damaged.push(one) });
  return damaged.includes(id);
}

/** Refuses a review that can be read, so that this is no way to delete history. */
export async function removeDamagedReview(store: Store, id: string): Promise<void> {
  const parts = isReviewId(id)
    ? await unlessDamaged(Promise.all([store.read(id), store.entries(id), store.blobs(id)]))
    : [];
  if (parts?.[0]) throw new InvalidRequestError(`Review ${id} is not damaged. Nothing was removed.`);
  if (parts && !(await isListedAsDamaged(store, id)))
    throw new InvalidRequestError(`There is no review ${id}. Nothing was removed.`);
  await store.purge(id);
}

/** Refuses a sound record, except `EMPTIED_AT`: removing that one is how an operator accepts the loss of a store. */
export async function removeDamagedRecord({ records }: Store, key: string): Promise<void> {
  const found = await unlessDamaged(records.get(key).then((value) => ({ value })));
  const refusal = (why: string): Error => new InvalidRequestError(`${why}. Nothing was removed.`);
  if (found && found.value === undefined) throw refusal(`There is no record ${key}`);
  if (found && key !== EMPTIED_AT && !mayBeDamagedRecord(key, found.value ?? ''))
    throw refusal(`The record ${key} is not damaged`);
  if (isSharedValue(key)) await records.put(removalNote(key), '', { ttl: REMOVAL_NOTE_HOURS * 3_600_000 });
  await records.delete(key);
}

/** A job of a damaged review would otherwise fail, and be logged, every second. */
export function pauseOnDamage(run: RunWork, log: Log): RunWork {
  return async (review, job, ...rest) => {
    let pause: number | undefined;
    const again = await unlessDamaged(run(review, job, ...rest), ({ message: cause }) => {
      log.error({ review, job, cause }, 'job paused');
      pause = Date.now() + PAUSE;
    });
    return pause ?? again;
  };
}
