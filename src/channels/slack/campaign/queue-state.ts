import { z } from 'zod';

/** What a button or a screen of the queue stands for. */
const QueuePass = z.object({
  store: z.string(),
  /** Without one, the queue holds everything that waits for the person. */
  campaign: z.object({ name: z.string(), owner: z.string().optional() }).optional(),
  /** The conversation whose message was pressed. Without one, it is every conversation that the person is in. */
  channel: z.string().optional(),
  /** When that message was pressed. */
  since: z.number().optional(),
  /** When the screen was drawn. */
  at: z.number().optional(),
  /** The version of the one draft that it shows. */
  ticket: z.string().optional(),
  /** The versions of the several drafts that it shows. */
  token: z.string().optional(),
  /** Drafts that the person took off an earlier list. */
  aside: z.array(z.string()).optional(),
});
export type QueuePass = z.infer<typeof QueuePass>;

export const QUEUE_ACTIONS = {
  next: 'queue.next',
  list: 'queue.list',
  skip: 'queue.skip',
  edit: 'queue.edit',
  reject: 'queue.reject',
} as const;

export function writePass(pass: QueuePass): string {
  return JSON.stringify(pass);
}

export function readPass(text: string | undefined): QueuePass | undefined {
  try {
    return QueuePass.parse(JSON.parse(text ?? ''));
  } catch {
    return undefined;
  }
}
