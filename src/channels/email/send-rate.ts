import { DeliveryFault } from '../../gate/errors.ts';
import type { Records } from '../../gate/store.ts';
import { isWithinShare } from './fair-share.ts';
import type { Smtp } from './smtp.ts';

/** The prefix of the slots of each limit, by its setting. */
const SLOTS = { SMTP_MAILS_PER_MINUTE: 'mail:rate:', HUMAN_GATE_RELAY_MAILS_PER_MINUTE: 'mail:relay-rate:' };
/** A minute, and some slack: the server counts a mail when it arrives, which is after its slot was taken. */
const WINDOW = 65_000;

/** An API key's waiting mails: when it may next have room, and until when their retries are spread. */
interface Backlog {
  fullUntil: number;
  ends: number;
}

interface Pace {
  /** Throws if it is known that this API key has to wait. */
  checkRoom(this: void, owner: string | undefined): void;
  takeSlot(this: void, owner: string | undefined): Promise<unknown>;
}

/**
 * Lets all the processes on a store send `perMinute` mails in any minute. Each mail takes one of that many expiring
 * records. One that finds none free, or whose API key has used its share, throws a `DeliveryFault` with `retryAfter`.
 */
export function createPace(records: Records, perMinute: number, setting: keyof typeof SLOTS): Pace {
  const prefix = SLOTS[setting];
  const slots = Array.from({ length: perMinute }, (_, index) => prefix + index);
  const backlogs = new Map<string | undefined, Backlog>();
  let taking: Promise<unknown> = Promise.resolve();

  function checkRoom(owner: string | undefined): void {
    const backlog = backlogs.get(owner);
    if (backlog && Date.now() < backlog.fullUntil) throw waitBehind(backlog);
  }

  /** The more mails wait, the wider their retries are spread, so that a backlog does not spin. */
  function waitBehind(backlog: Backlog): DeliveryFault {
    const { fullUntil } = backlog;
    backlog.ends = Math.min(Math.max(backlog.ends, fullUntil) + WINDOW / perMinute, fullUntil + WINDOW);
    const retryAt = fullUntil + Math.random() * (backlog.ends - fullUntil);
    const retryAfter = Math.max(Math.ceil(retryAt - Date.now()), 1);
    return new DeliveryFault(`It waits for its turn: ${setting} is ${perMinute}.`, { retryAfter });
  }

  async function takeSlot(owner: string | undefined): Promise<void> {
    checkRoom(owner);
    const taken = (await records.list(prefix)).filter(({ key }) => slots.includes(key));
    const senders = taken.map(({ value }) => value);
    const free = slots.filter((slot) => !taken.some(({ key }) => key === slot));
    for (const slot of isWithinShare(perMinute, senders, owner) ? free : [])
      if (await records.put(slot, owner ?? '', { ttl: WINDOW, ifAbsent: true })) return;
    const fullUntil = Math.min(Date.now() + WINDOW, ...taken.map(({ expiresAt = Infinity }) => expiresAt));
    const backlog = { fullUntil, ends: backlogs.get(owner)?.ends ?? 0 };
    backlogs.set(owner, backlog);
    throw waitBehind(backlog);
  }

  return {
    checkRoom,
    takeSlot(owner) {
      const take = (): Promise<void> => takeSlot(owner);
      return (taking = taking.then(take, take));
    },
  };
}

export function limitRate(smtp: Smtp, records: Records, perMinute: number): Smtp {
  const { checkRoom, takeSlot } = createPace(records, perMinute, 'SMTP_MAILS_PER_MINUTE');
  return {
    ...smtp,
    checkRoom,
    async send(mail, signal) {
      await takeSlot(mail.owner);
      return smtp.send(mail, signal);
    },
  };
}
