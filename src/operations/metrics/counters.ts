import { unlessDamaged } from '../../gate/damage.ts';
import { readRecord, writeRecord } from '../../gate/records.ts';
import { INDEX } from '../../gate/review/indexes.ts';
import type { Core } from '../../gate/service/core.ts';
import { holdLease } from '../../gate/time/lease.ts';
import { measure, sum, type Series } from './series.ts';

const NAME = 'metrics';
const SAVE_DELAY = 1000;
const LEASE = 30_000;

interface Counters {
  read(): Promise<Series>;
  stop(): Promise<void>;
}

/** Counts this process's writes into one record of the store, so that a worker with no listener is counted too. */
export function startCounters(core: Core): Counters {
  const { store } = core;
  let unsaved: Series = {};
  let saving = Promise.resolve();
  let timer: NodeJS.Timeout | undefined;

  let isDamaged = false;

  async function stored(): Promise<Series> {
    const series = await unlessDamaged(readRecord<Series>(store.records, NAME), () => {
      if (!isDamaged) core.log.error({ record: NAME }, 'damaged record; the counters start again from zero');
      isDamaged = true;
    });
    if (series) isDamaged = false;
    return series ?? {};
  }

  const hasUnsaved = (): boolean => Object.keys(unsaved).length > 0;

  async function saveOnce(): Promise<void> {
    // Damaged totals cannot be recovered, so they are overwritten. Prometheus reads that as a counter reset.
    const release = (hasUnsaved() || isDamaged) && (await holdLease(store, NAME, LEASE));
    if (!release) return;
    try {
      const total = sum(await stored(), unsaved);
      unsaved = {};
      await writeRecord(store.records, NAME, total);
      isDamaged = false;
    } finally {
      await release();
    }
  }

  // Never throws: metrics must not fail a review. Counts that are still unsaved are retried.
  const save = (): Promise<void> => (saving = saving.then(saveOnce).catch(() => {}));

  function saveSoon(): void {
    if (timer || !hasUnsaved()) return;
    timer = setTimeout(() => {
      timer = undefined;
      void save().then(saveSoon);
    }, SAVE_DELAY).unref();
  }

  core.listeners.add((state, entries) => {
    unsaved = sum(unsaved, ...entries.map((entry) => measure(state, entry)));
    saveSoon();
  });

  return {
    async read() {
      await save();
      const pending = INDEX.reviews({ status: 'pending' });
      const [oldest] = await store.page(pending, { limit: 1, ascending: true, onDamaged() {} });
      const totals = await stored();
      if (isDamaged) await save();
      return {
        ...totals,
        reviews_pending: await store.count(pending),
        oldest_pending_seconds: oldest ? (core.now() - oldest.createdAt) / 1000 : 0,
      };
    },
    async stop() {
      await save();
      unsaved = {};
      clearTimeout(timer);
    },
  };
}
