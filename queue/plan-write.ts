import { dueWork, type Work } from '../src/gate/review/due-work.ts';
import { heldKey, indexesOf } from '../src/gate/review/indexes.ts';
import type { ReviewState } from '../src/gate/review/state.ts';
import { lineOf } from './lines.ts';

type WorkInLine = Work & { line: string };

/** What a store has to change, beside the state itself, to get from one version of a review to another. */
export interface WritePlan {
  addTo: string[];
  removeFrom: string[];
  putWork: WorkInLine[];
  dropWork: WorkInLine[];
  takeKey: string | undefined;
  freeKey: string | undefined;
}

export function planWrite(before: ReviewState | undefined, after: ReviewState | undefined): WritePlan {
  const indexes = (state?: ReviewState): Set<string> => (state ? indexesOf(state) : new Set());
  const [oldIndexes, newIndexes] = [indexes(before), indexes(after)];
  const [oldWork = [], newWork = []] = [before, after].map((state) =>
    state ? dueWork(state).map((work) => ({ ...work, line: lineOf(work.lane, state) })) : [],
  );
  const [oldKey, newKey] = [before, after].map((state) => state && heldKey(state));
  return {
    addTo: [...newIndexes].filter((index) => !oldIndexes.has(index)),
    removeFrom: [...oldIndexes].filter((index) => !newIndexes.has(index)),
    putWork: newWork.filter(({ name, at }) => !oldWork.some((old) => old.name === name && old.at === at)),
    dropWork: oldWork.filter(({ name }) => !newWork.some((kept) => kept.name === name)),
    takeKey: oldKey === newKey ? undefined : newKey,
    freeKey: oldKey === newKey ? undefined : oldKey,
  };
}
