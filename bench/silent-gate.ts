import { randomUUID } from 'node:crypto';
import { createGate, type Answer, type Desk, type Gate, type ReviewView } from '../dist/src/index.js';

export interface SilentGate {
  gate: Gate;
  approve(view: Pick<ReviewView, 'id' | 'delivery' | 'seen'>): Promise<Answer>;
}

/** The public API on a Redis URL or a folder, with a channel that does nothing but tell of what it was given. */
export function silentGate(store: string, presented: (view: ReviewView) => void, policy = ''): SilentGate {
  let desk: Desk;
  const gate = createGate({
    ...(store.startsWith('redis')
      ? { redisUrl: store, namespace: randomUUID().slice(0, 10) }
      : { dataDir: store }),
    policy,
    channels: [
      {
        name: 'silent',
        accepts: () => true,
        connect: (given) => void (desk = given),
        present: async (view) => presented(view),
      },
    ],
  });
  const person = { id: 'ana', name: 'Ana', channel: 'silent' };
  return {
    gate,
    approve: (view) => desk.submit(view, { id: 'click', person, seen: view.seen, verdict: 'approve' }),
  };
}
