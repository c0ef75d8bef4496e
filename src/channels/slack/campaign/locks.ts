import { DeliveryFault } from '../../../gate/errors.ts';
import { holdLease } from '../../../gate/time/lease.ts';
import { perWorkspace, type Workspace } from '../workspace.ts';

const LEASE = 30_000;
const BUSY_WAIT = 300;

const underWay = perWorkspace(() => new Map<string, Promise<unknown>>());

/** Hands the job back to the queue. The waits are spread out, so that the jobs do not all return at once. */
export function retryLater(wait: number): DeliveryFault {
  const retryAfter = Math.ceil(wait * (1 + Math.random() / 2));
  return new DeliveryFault("It is waiting for its campaign's message.", { retryAfter });
}

/** Runs `work` while nobody else on this store runs work of that name. */
export async function withLock<T>({ desk }: Workspace, name: string, work: () => Promise<T>): Promise<T> {
  const release = await holdLease(desk, name, LEASE);
  if (!release) throw retryLater(BUSY_WAIT);
  return work().finally(release);
}

/** As `withLock`, but jobs of this process that ask meanwhile share the result, or the error. */
export function withSharedLock<T>(workspace: Workspace, name: string, work: () => Promise<T>): Promise<T> {
  const running = underWay(workspace);
  if (!running.has(name)) {
    running.set(
      name,
      withLock(workspace, name, work).finally(() => running.delete(name)),
    );
  }
  return running.get(name) as Promise<T>;
}
