import { damagedRecord } from '../gate/damage.ts';
import { EMPTIED_AT, isSharedValue, removalNote, REMOVAL_NOTES } from '../gate/shared-values.ts';
import type { Records } from '../gate/store.ts';
import type { SavedRecord } from './backup-file.ts';
import { isDamagedRecord, surveyRecords } from './damaged-records.ts';
import { lastingRecord, REVIEWER_RECORDS } from './lasting-records.ts';
import { PROCESS_RECORDS } from './processes.ts';

const STORE_ID = 'store-id';
/** Saved in place of a damaged value, which may be unreadable. No kind of record can hold it. */
const DAMAGED = '{damaged';

/** `removed`: this gate no longer has the record. `changed`: it has another value, which is kept. */
export type LeftOutReason = 'removed' | 'changed' | 'damaged-in-store' | 'damaged-in-backup';

interface LeftOut {
  key: string;
  reason: LeftOutReason;
  /** The store has no such record either. */
  isMissing: boolean;
}

/** Holds names, and never values. */
export interface RecordsReport {
  records: number;
  recordsLeftOut?: LeftOut[];
  /** How many sessions, counters, positions and the like were not restored. */
  otherRecordsLeftOut?: number;
  /** The lasting records whose value in the store gave way to the backup's. */
  recordsReplaced?: string[];
}

export interface RecordsPlan {
  isSameGate: boolean;
  write(): Promise<RecordsReport>;
}

const belongsInBackup = (key: string): boolean =>
  key !== EMPTIED_AT && !key.startsWith(PROCESS_RECORDS) && !key.startsWith(REMOVAL_NOTES);

const keepsOut = (key: string): boolean => lastingRecord(key)?.keepsOut === true;

/** `skipped` and `savedDamaged` hold a message for each damaged record. */
export async function recordsToSave(
  records: Records,
): Promise<{ saved: SavedRecord[]; skipped: string[]; savedDamaged: string[] }> {
  const { sound, damaged } = await surveyRecords(records);
  const kept = damaged.filter(keepsOut);
  const describe = (key: string): string => damagedRecord(key).message;
  return {
    saved: [...sound, ...kept.map((key) => ({ key, value: DAMAGED }))]
      .filter(({ key }) => belongsInBackup(key))
      .map((record) => ({ type: 'record', ...record })),
    skipped: damaged.filter((key) => belongsInBackup(key) && !keepsOut(key)).map(describe),
    savedDamaged: kept.map(describe),
  };
}

/** Decides which of a backup's records the store takes. It writes nothing until `write` is called. */
export async function planRecords(
  records: Records,
  saved: SavedRecord[],
  store: { hasReviews: boolean; hasReviewOfBackup: boolean },
): Promise<RecordsPlan> {
  const survey = await surveyRecords(records);
  const held = new Map(survey.sound.map(({ key, value }) => [key, value]));
  const damaged = new Set(survey.damaged);

  const isHeld = ({ key, value }: SavedRecord): boolean => held.get(key) === value;
  const isLost = (key: string): boolean =>
    isSharedValue(key) && (damaged.has(key) || held.has(removalNote(key)));

  // The id may have been lost to damage, in the store or in the backup. Any other random value identifies a gate too.
  const sharesRandomValue =
    store.hasReviewOfBackup ||
    saved.some((one) => (isSharedValue(one.key) || one.key.startsWith(REVIEWER_RECORDS)) && isHeld(one));
  // An import that was interrupted before it wrote the id also shares values, and must write all the records again.
  const isSameGate =
    saved.some((one) => one.key === STORE_ID && isHeld(one)) ||
    (sharesRandomValue && (store.hasReviews || isLost(STORE_ID)));

  function whyLeftOut({ key, value }: SavedRecord): LeftOutReason | undefined {
    if (isDamagedRecord(key, value) && (held.has(key) || !keepsOut(key))) return 'damaged-in-backup';
    if (!isSameGate || isLost(key)) return undefined;
    if (damaged.has(key)) return 'damaged-in-store';
    if (held.has(key)) return 'changed';
    // Unless the store was emptied, restoring what is missing would bring back a revoked reviewer.
    return held.has(EMPTIED_AT) ? undefined : 'removed';
  }

  async function write(): Promise<RecordsReport> {
    const recordsLeftOut: LeftOut[] = [];
    const recordsReplaced: string[] = [];
    let written = 0;
    let otherRecordsLeftOut = 0;
    // The store's id is last, because it tells a repeated import that the other records are written.
    for (const record of saved.toSorted((a, b) => Number(a.key === STORE_ID) - Number(b.key === STORE_ID))) {
      const { key, value, expiresAt } = record;
      const ttl = expiresAt === undefined ? undefined : expiresAt - Date.now();
      if ((ttl ?? 1) <= 0 || (isSameGate && isHeld(record))) continue;
      const reason = whyLeftOut(record);
      if (reason === undefined) {
        await records.put(key, value, { ttl });
        written++;
        if (lastingRecord(key) && held.has(key) && !isHeld(record)) recordsReplaced.push(key);
        if (isLost(key)) await records.delete(removalNote(key));
      } else if (lastingRecord(key) || reason.startsWith('damaged'))
        recordsLeftOut.push({ key, reason, isMissing: !held.has(key) && !damaged.has(key) });
      else otherRecordsLeftOut++;
    }
    await records.delete(EMPTIED_AT);
    return {
      records: written,
      ...(recordsLeftOut.length > 0 && { recordsLeftOut }),
      ...(otherRecordsLeftOut > 0 && { otherRecordsLeftOut }),
      ...(recordsReplaced.length > 0 && { recordsReplaced }),
    };
  }

  return { isSameGate, write };
}
