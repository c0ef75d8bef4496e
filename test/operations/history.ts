import { expect } from 'vitest';
import { dueWork } from '../../src/gate/review/due-work.ts';
import type { GateConfig, ReviewOptions, Submission } from '../../src/index.ts';
import { draft, startApi } from '../api/described-api.ts';

export const mail = {
  ...draft,
  attachments: [{ filename: 'offer.pdf', content: Buffer.from([0, 255, 10]) }],
};

/** A service, and a way to give it reviews whose messages are all out. */
export async function startHistory(config: GateConfig = {}) {
  const service = await startApi(config);
  const { people, runtime } = service;
  const { store } = runtime.core;
  const gate = service.client();

  async function review(answer?: Partial<Submission>, options?: ReviewOptions, content: object = draft) {
    await gate.open(content, 'all', 'desk:a', options);
    const view = await people.next();
    if (answer) {
      expect((await people.answer(view, 'ana', answer)).refusal).toBeUndefined();
      await expect.poll(async () => dueWork((await store.read(view.id))!)).toEqual([]);
    }
    return view.id;
  }
  return { ...service, gate, store, review };
}
