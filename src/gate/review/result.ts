import { ChannelUnreachableError, ReviewerTimeoutError } from '../errors.ts';
import type { Result, Review } from '../gate.ts';

/** The result of an ended review, or the error that says why there is none. */
export function resultOrThrow<T>(review: Review<T>): Result<T> {
  const { id, status, result, attempts = [], channel, deadline } = review;
  if (result) return result;
  const details = { reviewId: id ?? undefined };
  if (status === 'channel-unreachable') throw new ChannelUnreachableError(attempts, details);
  throw new ReviewerTimeoutError(
    `Review ${id} in ${channel} was not decided by ${deadline}. It is not approved: ask again, or allow a longer timeout.`,
    details,
  );
}
