import { z } from 'zod';
import { parseJson } from '../../../gate/content/json.ts';

/** What a button or a modal of the queue stands for. */
const QueueState = z.object({
  store: z.string(),
  /** Without one, the queue holds everything that waits for the person. */
  campaign: z.object({ name: z.string(), owner: z.string().optional() }).optional(),
  /** The conversation whose message was pressed. Without one, it is every conversation that the person is in. */
  channel: z.string().optional(),
  /** When that message was pressed. */
  since: z.number().optional(),
  /** When the modal was drawn. */
  at: z.number().optional(),
  /** The version of the one draft that it shows. */
  ticket: z.string().optional(),
  /** The versions of the several drafts that it shows. */
  token: z.string().optional(),
  /** The remarks on that draft which the modal has put to the person. Its next approval confirms them. */
  confirms: z.array(z.string()).optional(),
  /** Likewise, the remarks in the campaign's thread. */
  threadRemarks: z.array(z.string()).optional(),
  /** Drafts that the person set aside. Only modals of format 1 hold these. */
  aside: z.array(z.string()).optional(),
});
export type QueueState = z.infer<typeof QueueState>;

export const QUEUE_ACTIONS = {
  next: 'queue.next',
  list: 'queue.list',
  skip: 'queue.skip',
  edit: 'queue.edit',
  reject: 'queue.reject',
  open: 'queue.open',
  backToList: 'queue.back-to-list',
  leaveOut: 'queue.leave-out',
  putBack: 'queue.put-back',
} as const;

export const writeQueueState = (queue: QueueState): string => JSON.stringify(queue);

export const readQueueState = (text: string | undefined): QueueState | undefined =>
  QueueState.safeParse(parseJson(text)).data;
