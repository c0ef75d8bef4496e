import { GateError } from './errors.ts';
import { shellWord } from './text/format.ts';

/**
 * Something stored cannot be parsed. The message names it and never quotes it, as a parser's own error would.
 * It is no `StoreUnavailableError`, because waiting those out would hold up a mailbox behind one review for ever.
 */
export class DamagedError extends GateError {
  override readonly name = 'DamagedError';
  readonly code = 'store-unavailable';
}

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
