import { guardWithGate, type FunctionGuardOptions } from '../../agents/guard.ts';
import { defaultGate } from '../default-gate.ts';

export { CallRefusedError, explainRefusal } from '../../agents/explain.ts';
export type { FunctionGuardOptions as GuardOptions };

/**
 * Wraps a function so that each call waits for a person, and then runs once with their edits.
 *
 * ```ts
 * const send = guard(sendEmail, { channel: '#outreach-review' });
 * ```
 * A call that does not run throws a `GateError`: `CallRefusedError` for a reviewer's no, and otherwise the errors of
 * `humanGate` and `claim`. Reviewers see whether the function returned or threw. It throws `NotStartedError` to say that
 * it did nothing, and can then run again under the same approval.
 */
export function guard<Args extends unknown[], Output>(
  tool: (...args: Args) => Output,
  options?: FunctionGuardOptions<NoInfer<Args>>,
): (...args: Args) => Promise<Awaited<Output>> {
  return guardWithGate(defaultGate, tool, options);
}
