import { expect, onTestFinished } from 'vitest';
import { openRuntime } from '../../src/app/runtime.ts';
import { dueWork } from '../../src/gate/review/due-work.ts';
import type { GateConfig, ReviewOptions, Submission } from '../../src/index.ts';
import { draft, startApi } from '../api/described-api.ts';
import { scratchFolder } from '../support/scratch.ts';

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

/** A store as a command sees it, with no service on it. */
export async function openStore(config: GateConfig = { dataDir: scratchFolder() }) {
  const runtime = await openRuntime({ config, environment: {} });
  onTestFinished(() => runtime.close());
  return runtime.core.store;
}
