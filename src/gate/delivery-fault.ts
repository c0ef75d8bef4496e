/**
 * Why a channel could not do its part. The message says how to mend it, and is shown to the caller.
 * Any other error that a channel throws is taken as passing, and retried for the delivery window.
 */
export class DeliveryFault extends Error {
  override readonly name = 'DeliveryFault';
  /** Trying again cannot help, so the next channel is tried at once. */
  readonly permanent: boolean;
  /** Milliseconds to wait for a rate limit. They do not count toward the delivery window. */
  readonly retryAfter: number | undefined;

  constructor(message: string, details: { permanent?: boolean; retryAfter?: number; cause?: unknown } = {}) {
    super(message, { cause: details.cause });
    this.permanent = details.permanent ?? false;
    this.retryAfter = details.retryAfter;
  }
}
