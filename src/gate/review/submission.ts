import { z } from 'zod';
import type { Json } from '../content/json.ts';
import { SEVERITIES } from '../gate.ts';
import type { Person } from './person.ts';
import { redactTokens } from './redact-tokens.ts';

export const MAX_COMMENT_LENGTH = 20_000;

export const TypedText = z
  .string()
  .max(MAX_COMMENT_LENGTH, 'is over 20,000 characters')
  .transform((text) => redactTokens(text).toWellFormed().replace(/\r\n?/g, '\n').trim());

/** The parts of a submission that a person types. */
export const SubmissionFields = z.object({
  verdict: z.enum(['approve', 'request-changes', 'reject']).optional(),
  /** Why it is rejected, or why it is approved over a `block` finding. */
  reason: TypedText.optional(),
  comments: z
    .array(
      z.object({
        severity: z.enum(SEVERITIES),
        text: TypedText.pipe(z.string().min(1, 'is empty')),
        anchor: z
          .object({ path: z.string().max(2000), quote: TypedText, at: z.int().min(0).optional() })
          .optional(),
        /** Mere agreement, such as "looks good". Any other comment that decides nothing holds the next approval. */
        agrees: z.literal(true).optional(),
      }),
    )
    .max(500)
    .optional(),
  /** The ids of objections that this person says are dealt with. */
  resolve: z.array(z.string()).optional(),
  /** Objections that this person sets aside without their being fixed. */
  waive: z.object({ ids: z.array(z.string()), reason: TypedText }).optional(),
  /** The person's own earlier objections that still stand. Their approval settles the others. */
  repeat: z.array(z.string()).optional(),
  /**
   * The ids of the remarks that this person has been shown and lets pass: `[]` on the first try. A channel that leaves
   * it out has no such step, so there an approval that is repeated after the refusal confirms what the refusal quoted.
   */
  confirms: z.array(z.string()).optional(),
});

/** One answer of one person. Any mix of its parts is accepted whole or refused whole. */
export interface Submission extends z.input<typeof SubmissionFields> {
  /** The same for a retry of the same answer, which then counts once. */
  id: string;
  person: Person;
  /** The version that the person had before them: a view's `seen`. */
  seen: { stage: number; hash: string };
  /** The whole content, with the person's edits. */
  content?: Json | undefined;
  /** When the channel's server received the reply. One stamped before the deadline counts when it is read late. */
  stampedAt?: number | undefined;
  /** A typed reply's own words. If it comes too late or is about an older text, they are kept as a remark. */
  reply?: string | undefined;
}

/** A delivery whose replies were not read before a submission. With `outage`, nothing is gained by waiting for them. */
export interface Unread {
  delivery: number;
  outage?: string | undefined;
}

/** A submission as the desk hands it to the rules. */
export interface Submit {
  delivery: number;
  submission: Submission;
  unread?: Unread[] | undefined;
}
