import type { Tool } from '@modelcontextprotocol/client';
import { NotApprovedError } from '../../../gate/errors.ts';
import type { Result, Review } from '../../../gate/gate.ts';
import { CallRefusedError } from '../../explain.ts';
import { keyOfOwn, reviewCall, type AgentGate, type ApprovedCall } from '../../review-call.ts';
import type { McpPolicy } from '../own-reviews.ts';
import { findSameAction, isCurrent, isLongAgo } from '../../same-action.ts';

export type Arguments = Record<string, unknown>;

interface ProxiedCall {
  /** Equal for equal calls. */
  hash: string;
  server: string;
  tool: Tool;
  input: Arguments;
  /** After it aborts, no approval is used. The review stays open. */
  signal: AbortSignal;
  wait(reviewId: string): Promise<Result<unknown>>;
}

/**
 * Joins the review of the same call, or opens one. Resolves when the call may run, and the approval is then used up.
 * @throws {GateError} The call must not run.
 */
export async function approveCall(
  gate: AgentGate,
  { name, level, channel, options }: McpPolicy,
  { hash, server, tool, input, signal, wait }: ProxiedCall,
): Promise<ApprovedCall<Arguments>> {
  const own = (number: number): string => `${hash}:${number}`;
  const read = async (number: number): Promise<Review | undefined> =>
    (await gate.list({ key: keyOfOwn(tool.name, own(number)) })).items[0];

  const unusable = new Set<Review['id']>();
  for (;;) {
    const { number, review } = await findSameAction(read, (one) => isCurrent(one) && !unusable.has(one.id));
    try {
      return await reviewCall(
        gate,
        {
          tool: tool.name,
          input,
          args: [],
          labels: { server },
          schema: () => tool.inputSchema,
          signal,
          wait,
        },
        { ...options, level, channel, requestedBy: `${name} (MCP)`, key: () => own(number) },
      );
    } catch (error) {
      // An approval that cannot be claimed, as after a late rejection, would otherwise hold the call for ever.
      const unclaimable = error instanceof NotApprovedError && !(error instanceof CallRefusedError);
      if (!unclaimable || !review || !isLongAgo(review.endedAt)) throw error;
      unusable.add(review.id);
    }
  }
}
