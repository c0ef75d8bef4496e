import { parseMailbox, type AddressRules } from '../../gate/address.ts';
import type { Person } from '../../gate/review/person.ts';
import type { ReviewView } from '../../gate/review/view.ts';

const EMAIL = 'email';

export const EMAIL_ADDRESSES = {
  name: EMAIL,
  addressHint: 'one email address',
  masksCredentials: true,
  accepts: (address) => parseMailbox(address) === address,
  normalizeAddress: (text) => parseMailbox(text) ?? text,
  addressKind: () => 'person' as const,
} satisfies AddressRules;

/** The person at an address. The address is also their name, since anyone can forge a display name. */
export const personAt = (address: string): Person => ({
  id: address,
  name: address,
  email: address,
  channel: EMAIL,
});

/** Whether the person whom this delivery was mailed to has approved, on whatever channel. */
export const addresseeApproved = ({ approvals, address }: ReviewView): boolean =>
  approvals.some(({ email }) => email?.toLowerCase() === address);
