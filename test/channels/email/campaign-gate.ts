import { expect } from 'vitest';
import type { Content, GateConfig, ReviewOptions } from '../../../src/index.ts';
import { draftFor } from '../../gate/campaign/outreach.ts';
import { startWalk } from '../../support/walk.ts';
import { DANA, startMailGate } from './mail-gate.ts';

/** A mail gate whose drafts go to Dana in the campaign `spring`. */
export async function startCampaignGate(config: GateConfig = {}) {
  const started = await startMailGate(config);
  const { gate, mail, runtime } = started;
  const delivered = (id: string, delivery = 0) =>
    expect.poll(async () => (await runtime.desk.view({ id, delivery }))?.receipt).toBeDefined();
  const open = async (draft: Content, options: ReviewOptions = {}, to = DANA) =>
    (
      await gate.open(typeof draft === 'string' ? draftFor(draft) : draft, 'all', to, {
        campaign: 'spring',
        ...options,
      })
    ).id!;

  return {
    ...started,
    delivered,
    /** A name stands for the template's draft to that person. */
    open,
    async deliver(drafts: Content[], options: ReviewOptions = {}, to = DANA) {
      const ids = [];
      for (const draft of drafts) ids.push(await open(draft, options, to));
      for (const id of ids) await delivered(id);
      return ids;
    },
    walk: async (to = DANA) => startWalk((await mail.waitForMessage(to)).links[0]!, to),
    statuses: (ids: string[]) => Promise.all(ids.map(async (id) => (await gate.get(id)).status)),
  };
}
