import type { GateConfig, Json, Submission } from '../../src/index.ts';
import { deskChannel, startGate } from '../support/gate.ts';
import { scratchFolder } from '../support/scratch.ts';
import { startService } from '../support/service.ts';

export const DRAFT = { to: 'sam@client.example', subject: 'Pricing', discount: 40 };

function reviewerAt(desk: ReturnType<typeof deskChannel>) {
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
    answer,
    approve: (edits?: Record<string, Json>) => answer({ verdict: 'approve' }, edits),
    reject: (reason = 'Too generous') => answer({ verdict: 'reject', reason }),
  };
}

/** A gate whose reviewer the test plays, and the options that point a guard at it. */
export function startDesk(config: GateConfig = { dataDir: scratchFolder() }) {
  const desk = deskChannel();
  const gate = startGate({ ...config, channels: [desk.channel] });
  return { gate, options: { gate, channel: 'desk:reviews' }, ...reviewerAt(desk) };
}

/** The same as a service, for an agent in another process. */
export async function startDeskService() {
  const desk = deskChannel();
  const service = await startService({ channels: [desk.channel] });
  return { ...service, env: { ...service.env, HUMAN_GATE_CHANNEL: 'desk:reviews' }, ...reviewerAt(desk) };
}
