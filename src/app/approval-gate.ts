import { snapshot } from '../gate/content/content.ts';
import type { Content } from '../gate/gate.ts';
import type { ApprovalOptions, ApprovalResult } from '../tools/judge/approval-step.ts';
import { defaultGate } from './default-gate.ts';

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
  const { resultOfStep, runApprovalStep } = await import('../tools/judge/approval-step.ts');
  const { readJudgeSettings } = await import('./judge-settings.ts');
  return resultOfStep(await runApprovalStep(defaultGate, readJudgeSettings, original, options));
}
