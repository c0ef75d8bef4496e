import { askAbout, deny, type HookDecision } from '../../agents/hook/ask.ts';
import type { ToolUse } from '../../agents/hook/tool-use.ts';
import { ReviewerTimeoutError } from '../../gate/errors.ts';
import type { Risk } from '../../tools/risk/assess.ts';
import { withGate } from '../with-gate.ts';
import { hookEnvironment } from './hook-environment.ts';
import { timeLeft, type HookSettings } from './hook-settings.ts';

/** Lets the review time out by itself first, so that the audit trail records a timeout, not a withdrawal. */
const DEADLINE_GRACE = 3000;

/** Calls `answer` as soon as there is a decision, and resolves once the deliveries show the outcome. */
export async function askPerson(
  use: ToolUse,
  risk: Risk,
  { flags, timeout }: HookSettings,
  answer: (decision: HookDecision) => Promise<void>,
): Promise<void> {
  const waiting = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'])
    process.on(name, () => waiting.abort(new Error('The hook was stopped.')));
  setTimeout(
    () => waiting.abort(new ReviewerTimeoutError('Nobody answered.')),
    timeLeft(timeout) + DEADLINE_GRACE,
  ).unref();

  const environment = await hookEnvironment(flags, process.env);
  Object.assign(process.env, environment);
  await withGate(async (gate) => {
    const asking = {
      channel: environment['HUMAN_GATE_CHANNEL'] as string,
      approvers: flags.approvers?.split(',').flatMap((name) => name.trim() || []),
      timeout: timeLeft(timeout),
      signal: waiting.signal,
    };
    await answer(await askAbout(gate, use, risk, asking).catch(deny));
  });
}
