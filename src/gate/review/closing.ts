import type { ReviewState } from './state.ts';

// After its deadline a review stays open while replies that came in time may be unread. A channel that fails gets one
// delivery window. Crashes, store outages and rate limits are not the channel's failures, so they get longer.

const MOST_WINDOWS = 5;

/** When a review that starts closing now ends, whatever is still unread. */
export const closingEnd = (now: number, deliveryWindow: number): number =>
  now + MOST_WINDOWS * deliveryWindow;

/** From when a failure of the last read is final. Format 1 stored no start, and its whole closing was one window. */
export const lastReadEnd = (
  { closingSince, closingUntil = 0 }: ReviewState,
  deliveryWindow: number,
): number => Math.min((closingSince ?? Infinity) + deliveryWindow, closingUntil);
