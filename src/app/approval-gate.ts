import type { Judge } from '../checks/judge/judge.ts';
import type { Content, Gate, ReviewOptions } from '../gate/gate.ts';
import { snapshot } from '../gate/snapshot.ts';
import { defaultGate } from './default-gate.ts';

export interface ApprovalOptions extends ReviewOptions {
  /** `human`, the default, asks a person at once. `agent` asks a model first. */
  reviewer?: 'human' | 'agent' | undefined;
  /** What is being approved. It becomes the review's title. */
  anchor?: string | undefined;
  /** What the content must meet. `agent` needs one. */
  rubric?: string | undefined;
  /** Whether a person is asked when the model objects (the default). One is always asked when no model could judge. */
  escalateOn?: 'objection' | 'none' | undefined;
  /** Default: `HUMAN_GATE_CHANNEL`, or else `inbox`. */
  reviewChannel?: string | undefined;
  /** `check` is refused: a check that a script can decide belongs to `verify`. */
  mode?: string | undefined;
  /** Takes the place of the endpoint in `HUMAN_GATE_JUDGE_URL`. */
  judge?: Judge | undefined;
  /** Where the review is opened. Default: a gate made from the environment. */
  gate?: Pick<Gate, 'open'> | undefined;
}

/** A `pass` is a model's opinion, and never a person's approval. */
export type ApprovalResult =
  | { pass: boolean; reason: string; status?: undefined; reviewId?: undefined }
  | { pass: false; reason: string; status: 'waiting_human'; reviewId: string }
  | { pass?: undefined; reason?: undefined; status: 'waiting_human'; reviewId: string };

/**
 * A workflow's approval step. It never waits for a person: pick a review up with `gate.wait(reviewId)`.
 *
 * ```ts
 * const step = await approvalGate(draft, { reviewer: 'agent', rubric: 'No discount above 15%.' });
 * if (step.status === 'waiting_human') await save(step.reviewId);
 * ```
 */
export async function approvalGate(content: Content, options: ApprovalOptions = {}): Promise<ApprovalResult> {
  const original = snapshot(content);
  const { resultOfStep, runApprovalStep } = await import('./approval-step.ts');
  return resultOfStep(await runApprovalStep(defaultGate, original, options));
}
