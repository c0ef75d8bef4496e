import type { StructuredToolInterface } from '@langchain/core/tools';
import { guardLangChainTool, type LangChainGuardOptions } from '../../agents/adapters/langchain.ts';
import { resumeWithGate, type PausedRun } from '../../agents/adapters/langgraph.ts';
import type { AgentGate } from '../../agents/review-call.ts';
import { defaultGate } from '../default-gate.ts';

export type { ReviewInterrupt } from '../../agents/adapters/langgraph.ts';
export type { LangChainGuardOptions as GuardToolOptions };

/**
 * A LangChain tool whose calls wait for a person, and then run once with their edits.
 *
 * ```ts
 * const agent = createAgent({ model, tools: [guardTool(sendEmail, { channel: '#outreach-review' })] });
 * ```
 */
export function guardTool<T extends StructuredToolInterface>(tool: T, options?: LangChainGuardOptions): T {
  return guardLangChainTool(defaultGate, tool, options);
}

/**
 * Waits until the reviews that paused a run have ended, and gives the command that resumes it.
 *
 * ```ts
 * await agent.invoke(await resumeAfterReview(paused), config);
 * ```
 */
export function resumeAfterReview(
  paused: PausedRun,
  { gate = defaultGate, signal }: { gate?: AgentGate | undefined; signal?: AbortSignal | undefined } = {},
): ReturnType<typeof resumeWithGate> {
  return resumeWithGate(gate, paused, signal);
}
