import type { Command } from '@langchain/langgraph';
import { InvalidRequestError } from '../../gate/errors.ts';
import { isUnanswered } from '../explain.ts';
import type { AgentGate } from '../review-call.ts';

/** The value of the interrupt that a guarded tool raises. */
export interface ReviewInterrupt {
  type: 'human-gate';
  reviewId: string;
  tool: string;
}

interface Interrupt {
  id?: string | undefined;
  value?: unknown;
}

/** What `invoke` returned, or what `getState` gives in a later process. */
export type PausedRun =
  | { __interrupt__?: readonly Interrupt[] | undefined }
  | { tasks: readonly { interrupts: readonly Interrupt[] }[] };

/** Pauses the graph. The resume value is ignored: the answer comes from the gate, so resuming approves nothing. */
export async function interruptFor(reviewId: string, tool: string): Promise<never> {
  const { interrupt } = await import('@langchain/langgraph');
  // `interrupt` returns once for each earlier resume, then throws to pause the graph.
  for (;;) interrupt({ type: 'human-gate', reviewId, tool } satisfies ReviewInterrupt);
}

export async function resumeWithGate(
  gate: AgentGate,
  paused: PausedRun,
  signal: AbortSignal | undefined,
): Promise<Command<unknown, never, never>> {
  const all =
    'tasks' in paused ? paused.tasks.flatMap((task) => task.interrupts) : (paused.__interrupt__ ?? []);
  const ours = all.flatMap(({ id, value }) => {
    const { type, reviewId } = (value ?? {}) as Partial<ReviewInterrupt>;
    return type === 'human-gate' && id && reviewId ? [[id, reviewId] as const] : [];
  });
  if (ours.length === 0) throw new InvalidRequestError('This run is not paused for a review.');

  // A review that ends unanswered resumes the run too, so that the model is told.
  const unlessUnanswered = (error: unknown): void => {
    if (!isUnanswered(error)) throw error;
  };
  await Promise.all(ours.map(([, reviewId]) => gate.wait(reviewId, { signal }).catch(unlessUnanswered)));
  const langGraph = await import('@langchain/langgraph');
  return new langGraph.Command({ resume: Object.fromEntries(ours) });
}
