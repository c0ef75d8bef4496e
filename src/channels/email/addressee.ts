import type { Person } from '../../gate/review/person.ts';

export const EMAIL = 'email';

/** The name is the address too, since a display name is anyone's to choose. */
export const personAt = (address: string): Person => ({
  id: address,
  name: address,
  email: address,
  channel: EMAIL,
});
