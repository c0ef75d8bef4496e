import { parseAddress } from '../address.ts';
import { isInternal } from '../content/recipients.ts';
import type { Delivery, StoredComment } from './state.ts';

/** Whether a delivery goes by email to someone outside the internal domains. */
export function isOutside({ address }: Delivery, internalDomains: readonly string[]): boolean {
  return parseAddress(address).kind === 'email' && !isInternal(address, internalDomains);
}

/** An outsider reads their own comments and nobody else's. */
export function visibleTo(
  delivery: Delivery,
  internalDomains: readonly string[],
): (comment: StoredComment) => boolean {
  const outside = isOutside(delivery, internalDomains);
  return ({ author }) => !outside || author.email?.toLowerCase() === delivery.address;
}
