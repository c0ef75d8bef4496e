import { StoreUnavailableError } from './errors.ts';
import { shellWord } from './text/format.ts';

/** Something stored cannot be parsed. The message names it and never quotes it, as a parser's own error would. */
export class DamagedError extends StoreUnavailableError {}

export const damagedReview = (id: string): DamagedError =>
  new DamagedError(`Review ${id} is damaged in the store. Remove it with: human-gate remove-damaged ${id}`);

export const damagedRecord = (key: string): DamagedError =>
  new DamagedError(
    `The record ${key} is damaged in the store. Remove it with: human-gate remove-damaged --record ${shellWord(key)}`,
  );

/** Resolves to `undefined` for what is damaged, and tells `onDamaged`. */
export async function unlessDamaged<T>(
  reading: Promise<T>,
  onDamaged?: (error: DamagedError) => unknown,
): Promise<T | undefined> {
  try {
    return await reading;
  } catch (error) {
    if (!(error instanceof DamagedError)) throw error;
    onDamaged?.(error);
    return undefined;
  }
}
