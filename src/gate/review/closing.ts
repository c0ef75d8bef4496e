// After its deadline a review stays open while replies that came in time may be unread. A channel gets one delivery
// window from its first failure. Crashes, store outages and rate limits are not its failures, so they get longer.

const MOST_WINDOWS = 5;

/** When a review that starts closing now ends, whatever is still unread. */
export const closingEnd = (now: number, deliveryWindow: number): number =>
  now + MOST_WINDOWS * deliveryWindow;
