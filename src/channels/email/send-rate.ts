import { DeliveryFault } from '../../gate/errors.ts';
import type { Records } from '../../gate/store.ts';
import type { Smtp } from './smtp.ts';

const SLOT = 'mail:rate:';
/** A minute, and some slack: the server counts a mail when it arrives, which is after its slot was taken. */
const WINDOW = 65_000;

/**
 * Lets all the processes on a store send `perMinute` mails in any minute. Each mail takes one of that many expiring
 * records. One that finds none free throws a `DeliveryFault` with `retryAfter`.
 */
export function limitRate(smtp: Smtp, records: Records, perMinute: number): Smtp {
  const slots = Array.from({ length: perMinute }, (_, index) => SLOT + index);
  let fullUntil = 0;
  let backlogEnds = 0;
  let taking: Promise<unknown> = Promise.resolve();

  async function takeSlot(): Promise<void> {
    if (Date.now() >= fullUntil) {
      const taken = new Map((await records.list(SLOT)).map(({ key, expiresAt }) => [key, expiresAt]));
      for (const slot of slots)
        if (!taken.has(slot) && (await records.put(slot, '', { ttl: WINDOW, ifAbsent: true }))) return;
      fullUntil = Math.min(...slots.map((slot) => taken.get(slot) ?? Date.now() + WINDOW));
    }
    // The more mails wait, the wider their retries are spread, so that a backlog does not spin.
    backlogEnds = Math.min(Math.max(backlogEnds, fullUntil) + WINDOW / perMinute, fullUntil + WINDOW);
    const retryAt = fullUntil + Math.random() * (backlogEnds - fullUntil);
    const retryAfter = Math.max(Math.ceil(retryAt - Date.now()), 1);
    throw new DeliveryFault(`It waits for its turn: SMTP_MAILS_PER_MINUTE is ${perMinute}.`, { retryAfter });
  }

  return {
    ...smtp,
    async send(mail, signal) {
      await (taking = taking.then(takeSlot, takeSlot));
      return smtp.send(mail, signal);
    },
  };
}
