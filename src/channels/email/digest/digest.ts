import { z } from 'zod';
import type { Desk } from '../../../gate/channel.ts';
import { DeliveryFault } from '../../../gate/errors.ts';
import { holdLease } from '../../../gate/time/lease.ts';
import type { ReviewView } from '../../../gate/review/view.ts';
import { Thread } from '../thread.ts';

const LEASE = 15_000;
const BUSY_WAIT = 500;
/** How long a list's other drafts reuse a send error, instead of each trying the mail server. */
const FAULT_SHARED_FOR = 60_000;

/** The latest mail that told a reviewer of their list. */
const Digest = z.object({
  number: z.number(),
  sentAt: z.number(),
  /** The deadline that the mail named. */
  due: z.number().nullable(),
  /** One draft that the mail covers. While it is pending, the list is known not to be empty. */
  witness: z.object({ id: z.string(), delivery: z.number() }),
  bounced: z.boolean(),
  thread: Thread,
});
export type Digest = z.infer<typeof Digest>;

/** The digest mail that covers a delivery. */
const Receipt = z.object({ list: z.string(), number: z.number() });
export type DigestReceipt = z.infer<typeof Receipt>;

const Fault = z.object({ message: z.string(), permanent: z.boolean() });

export const digestReceiptOf = ({ receipt }: ReviewView): DigestReceipt | undefined =>
  Receipt.safeParse(receipt).data;

export async function latestDigest(desk: Desk, list: string): Promise<Digest | undefined> {
  const stored = await desk.records.get(`mail:digest:${list}`);
  return stored === undefined ? undefined : Digest.parse(JSON.parse(stored));
}

export async function keepDigest(desk: Desk, list: string, digest: Digest): Promise<void> {
  await desk.records.put(`mail:digest:${list}`, JSON.stringify(digest), { ttl: 400 * 86_400_000 });
}

const faultRecord = (list: string): string => `mail:digest-fault:${list}`;

export async function sharedFault(desk: Desk, list: string): Promise<DeliveryFault | undefined> {
  const stored = await desk.records.get(faultRecord(list));
  const fault = stored === undefined ? undefined : Fault.parse(JSON.parse(stored));
  return fault && new DeliveryFault(fault.message, fault);
}

export async function shareFault(
  desk: Desk,
  list: string,
  { message, permanent }: z.infer<typeof Fault>,
  ttl = FAULT_SHARED_FOR,
): Promise<void> {
  await desk.records.put(faultRecord(list), JSON.stringify({ message, permanent }), { ttl });
}

export const clearFault = (desk: Desk, list: string): Promise<void> => desk.records.delete(faultRecord(list));

/**
 * Runs `act` while no other job, in any process, mails this list.
 * @throws {DeliveryFault} When another job does. If the last send failed, its error counts for this job too.
 */
export async function withDigestLock<Result>(
  desk: Desk,
  list: string,
  act: () => Promise<Result>,
): Promise<Result> {
  const release = await holdLease(desk, `mail:digest:${list}`, LEASE);
  if (!release) {
    const busy = new DeliveryFault('The digest is being sent.', { retryAfter: BUSY_WAIT });
    throw (await sharedFault(desk, list)) ?? busy;
  }
  return act().finally(release);
}
