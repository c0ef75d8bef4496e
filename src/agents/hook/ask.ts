import { ReviewerTimeoutError } from '../../gate/errors.ts';
import { resultOrThrow } from '../../gate/review/result.ts';
import { clip } from '../../gate/text/format.ts';
import type { Risk } from '../../tools/risk/assess.ts';
import { CallRefusedError, explainRefusal, STOP } from '../explain.ts';
import { reviewCall, type AgentGate } from '../review-call.ts';
import { commandOf, type ToolUse } from './tool-use.ts';

/** These change with each retry and do not affect what runs, so they must not make a rejected command look new. */
const INCIDENTAL = new Map([
  ['description', 'The agent says'],
  ['timeout', 'Its time limit in milliseconds'],
]);
const MAX_NOTE = 2000;
const UNREAD = `The call did not run: time ran out before the reviewers' replies could be read. One of them may have refused it.\n${STOP}`;

export interface HookDecision {
  permissionDecision: 'allow' | 'deny';
  permissionDecisionReason: string;
  updatedInput?: Record<string, unknown>;
  additionalContext?: string;
}

interface AskOptions {
  channel: string;
  approvers: string[] | undefined;
  timeout: number;
  /** Aborting also withdraws the review, because the host will not come back for the answer. */
  signal: AbortSignal;
}

export const deny = (error: unknown): HookDecision => ({
  permissionDecision: 'deny',
  permissionDecisionReason: explainRefusal(error),
});

export async function askAbout(
  gate: AgentGate,
  use: ToolUse,
  risk: Risk,
  asking: AskOptions,
): Promise<HookDecision> {
  const isShell = commandOf(use) !== undefined;
  const entries = Object.entries(use.input);
  const aside = entries.filter(([key]) => isShell && INCIDENTAL.has(key));
  const input = Object.fromEntries(entries.filter((entry) => !aside.includes(entry)));
  const { signal, ...options } = asking;

  async function wait(id: string): ReturnType<AgentGate['humanGate']> {
    try {
      return await gate.wait(id, { signal });
    } catch (error) {
      if (!signal.aborted) throw error;
      const ended = await gate.withdraw(id);
      const result = resultOrThrow(ended);
      if (ended.status !== 'withdrawn' || !(signal.reason instanceof ReviewerTimeoutError))
        return result as never;
      // Past its deadline a review stays open only while a reply may be unread. Both times are from the gate's clock.
      const overdue = Date.parse(ended.deadline ?? '') <= Date.parse(ended.endedAt ?? '');
      throw overdue ? new CallRefusedError(result, UNREAD) : signal.reason;
    }
  }

  const labels = isShell && use.directory ? { directory: use.directory } : {};
  const approval = await reviewCall(
    gate,
    { tool: use.tool, input, args: [], id: use.id, labels, signal, wait },
    {
      ...options,
      level: 'all',
      title: storable(`${use.tool}: ${risk.categories.join(', ')}`, 300),
      requestedBy: 'Claude Code',
      context:
        aside
          .map(([key, value]) => storable(`${INCIDENTAL.get(key)}: ${String(value)}`, MAX_NOTE))
          .join('\n') || undefined,
      findings: risk.reasons.map((reason) => ({
        code: 'action.risk',
        severity: 'warn',
        detail: storable(reason, MAX_NOTE),
      })),
    },
  );
  return {
    permissionDecision: 'allow',
    permissionDecisionReason: 'A reviewer approved this call.',
    // Always given, so that what runs is what was approved.
    updatedInput: { ...use.input, ...approval.input },
    ...(approval.note && { additionalContext: approval.note }),
  };
}

function storable(text: string, length: number): string {
  return clip(text, length).toWellFormed();
}
