import type { GateConfig, Json, Submission } from '../../src/index.ts';
import { deskChannel, startGate } from '../support/gate.ts';
import { scratchFolder } from '../support/scratch.ts';

export const DRAFT = { to: 'sam@client.example', subject: 'Pricing', discount: 40 };

/** A gate whose reviewer the test plays, and the options that point a guard at it. */
export function startDesk(config: GateConfig = { dataDir: scratchFolder() }) {
  const desk = deskChannel();
  const gate = startGate({ ...config, channels: [desk.channel] });

  /** Answers the next review. `edits` replace fields of what is shown. */
  async function answer(act: Partial<Submission>, edits?: Record<string, Json>) {
    const view = await desk.next();
    const content = edits && { ...(view.content as object), ...edits };
    const { refusal } = await desk.answer(view, 'Ana', { ...act, content });
    if (refusal) throw new Error(refusal.message);
    return view;
  }

  return {
    desk,
    gate,
    options: { gate, channel: 'desk:reviews' },
    answer,
    approve: (edits?: Record<string, Json>) => answer({ verdict: 'approve' }, edits),
    reject: (reason = 'Too generous') => answer({ verdict: 'reject', reason }),
  };
}
