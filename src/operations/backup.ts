import { damagedReview, unlessDamaged } from '../gate/damage.ts';
import { InvalidRequestError, StoreUnavailableError } from '../gate/errors.ts';
import { applyAndAudit } from '../gate/review/audit.ts';
import { heldKey, INDEX } from '../gate/review/indexes.ts';
import { hasSameActionKey } from '../gate/review/same-action.ts';
import { isApproved, type ReviewState } from '../gate/review/state.ts';
import { eventsOfRestore } from '../gate/sending/decide-dispatch.ts';
import type { Store } from '../gate/store.ts';
import { createBlobSaver, loadBlobs } from './backup-blobs.ts';
import { readBackup, writeBackup, type Saved, type SavedRecord, type SavedReview } from './backup-file.ts';
import { planRecords, recordsToSave, type RecordsPlan, type RecordsReport } from './backup-records.ts';
import { eachReview } from './each-review.ts';
import { forgetSweepPosition } from './erasure/sweep-position.ts';

const HELD_BACK = 'It was restored from a backup, and may have been posted since.';

/** A backup cannot know whether the receiver has acted since, and the claim that would stop a repeat is lost too. */
function postsToHold({ status, callback, announce }: ReviewState): { callback: boolean; webhook: boolean } {
  const mayCauseAction = isApproved(status);
  return {
    callback: mayCauseAction && callback?.status === 'pending',
    webhook: mayCauseAction && announce === true,
  };
}

interface Tally {
  reviews: number;
  pending: number;
  records: number;
}

/**
 * Safe while the gate runs: each review is saved as one of its versions. `skipped` names what is damaged and left out,
 * and `savedDamaged` the damaged records that are saved because they keep people out.
 */
export async function exportStore(
  store: Store,
  path: string,
): Promise<Tally & { skipped?: string[]; savedDamaged?: string[] }> {
  const tally: Tally = { reviews: 0, pending: 0, records: 0 };
  const skipped: string[] = [];
  const savedDamaged: string[] = [];
  const skip = ({ message }: Error): unknown => skipped.push(message);
  const saveBlobs = createBlobSaver(store);

  async function save(state: ReviewState): Promise<SavedReview | undefined> {
    const entries = (await store.entries(state.id)).slice(0, state.audit.length);
    const blobs = await saveBlobs(state);
    if (blobs) return { type: 'review', state, entries, ...blobs };
    // If it was erased meanwhile, its entries no longer belong to this version.
    const latest = await store.read(state.id);
    return latest && save(latest);
  }

  async function* items(): AsyncGenerator<Saved> {
    // Newest first, so that a round revised during the export is never saved as pending beside its revision.
    for await (const state of eachReview(store, { onDamaged: (id) => skip(damagedReview(id)) })) {
      const saved = await unlessDamaged(save(state), skip);
      if (!saved) continue;
      tally.reviews++;
      if (saved.state.status === 'pending') tally.pending++;
      yield saved;
    }
    const records = await recordsToSave(store.records);
    skipped.push(...records.skipped);
    savedDamaged.push(...records.savedDamaged);
    tally.records = records.saved.length;
    yield* records.saved;
  }

  await writeBackup(path, items());
  return {
    ...tally,
    ...(skipped.length > 0 && { skipped }),
    ...(savedDamaged.length > 0 && { savedDamaged }),
  };
}

/**
 * Restores into an empty store, or adds what is missing to the gate that the backup is of. No review that the store holds
 * is changed. Mail that the gate had yet to send comes back as `unknown`. An approval that it had yet to post to a
 * `callbackUrl` or the webhook is not posted, and `heldCallbacks` or `heldWebhookPosts` names its review.
 */
export async function importStore(
  store: Store,
  path: string,
): Promise<
  Tally & RecordsReport & { alreadyThere: number; heldCallbacks?: string[]; heldWebhookPosts?: string[] }
> {
  const plan = await checkImportable(store, path);
  const tally = { reviews: 0, pending: 0, ...(await plan.write()), alreadyThere: 0 };
  const heldCallbacks: string[] = [];
  const heldWebhookPosts: string[] = [];

  for await (const item of readBackup(path)) {
    if (item.type !== 'review') continue;
    if (await restore(store, path, item)) {
      tally.reviews++;
      if (item.state.status === 'pending') tally.pending++;
    } else tally.alreadyThere++;
    // Read from the store, so that an import that is repeated after an interruption names them all.
    const { id } = item.state;
    const { callback, webhook } = postsToHold(item.state);
    const stored = callback || webhook ? await store.read(id) : undefined;
    if (callback && stored?.callback?.detail === HELD_BACK) heldCallbacks.push(id);
    if (webhook && stored?.announceHeldBack) heldWebhookPosts.push(id);
  }
  await forgetSweepPosition(store.records);
  return {
    ...tally,
    ...(heldCallbacks.length > 0 && { heldCallbacks }),
    ...(heldWebhookPosts.length > 0 && { heldWebhookPosts }),
  };
}

/** Refuses an import that would lose something, and decides which records to write. */
async function checkImportable(store: Store, path: string): Promise<RecordsPlan> {
  const refusal = (problem: string): Error =>
    new InvalidRequestError(
      `${problem} Import into an empty store: set another HUMAN_GATE_DATA_DIR or HUMAN_GATE_NAMESPACE. Nothing was imported.`,
    );
  const records: SavedRecord[] = [];
  let hasReviewOfBackup = false;
  for await (const item of readBackup(path)) {
    if (item.type === 'record') {
      records.push(item);
      continue;
    }
    const held = await store.read(item.state.id);
    if (await clashes(store, item, held))
      throw refusal(`Review ${item.state.id} clashes with what this store holds.`);
    if (held) hasReviewOfBackup = true;
  }

  const hasReviews = (await store.count(INDEX.reviews())) > 0;
  const plan = await planRecords(store.records, records, { hasReviews, hasReviewOfBackup });
  if (hasReviews && !plan.isSameGate)
    throw refusal("This store holds another gate's reviews, whose links and keys would stop working.");
  return plan;
}

async function clashes(
  store: Store,
  { state }: SavedReview,
  held: ReviewState | undefined,
): Promise<boolean> {
  if (held) return held.audit.length < state.audit.length;
  // Its state has vanished, and restoring it would add the backup's events to those that are left.
  if ((await store.entries(state.id)).length > 0) throw damagedReview(state.id);
  return !hasSameActionKey(state) && isKeyTaken(store, state);
}

async function isKeyTaken(store: Store, state: ReviewState): Promise<boolean> {
  const key = heldKey(state);
  return key !== undefined && (await store.findByKey(key)) !== undefined;
}

async function restore(store: Store, path: string, saved: SavedReview): Promise<boolean> {
  if (await store.read(saved.state.id)) return false;
  const now = Date.now();
  const events = eventsOfRestore(saved.state, now);
  const { callback, webhook } = postsToHold(saved.state);
  if (callback) events.push({ type: 'called-back', callback: { status: 'failed', detail: HELD_BACK } });
  if (webhook) events.push({ type: 'announced', heldBack: true });
  // Retention has deleted it, and an equal action has come since.
  if (hasSameActionKey(saved.state) && (await isKeyTaken(store, saved.state)))
    events.push({ type: 'key-passed-on' });
  const { state, entries: added } =
    events.length > 0 ? applyAndAudit(saved.state, events, now) : { ...saved, entries: [] };
  const entries = [...saved.entries, ...added];
  const result = await store.write([{ after: state, entries, blobs: await loadBlobs(store, path, saved) }]);
  if (result === 'key-taken')
    throw new StoreUnavailableError(
      `The key of review ${state.id} was used by another review during the import. Stop the gate before importing.`,
    );
  return result === 'written';
}
