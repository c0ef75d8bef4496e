import { expect, test } from 'vitest';
import { approveShown, offerBatch } from '../../../src/gate/campaign/approve-shown.ts';
import { countCampaign, describeCounts } from '../../../src/gate/campaign/campaign.ts';
import { nextDraft } from '../../../src/gate/campaign/queue.ts';
import { onBothStores } from '../../support/gate.ts';
import { draftFor, startCampaign } from './outreach.ts';

const ids = (items: { id: string }[]) => items.map(({ id }) => id);

onBothStores((freshStore) => {
  test('two reviewers working at once never get the same draft, and decide them all', async () => {
    const { people, scope, open, desk } = startCampaign(freshStore().config);
    for (let index = 0; index < 12; index++) await open(draftFor(`N${index}`));
    const given: string[] = [];
    async function work(name: string) {
      for (let turn = 0; turn < 20; turn++) {
        const { view } = await nextDraft(desk(), scope(name));
        if (!view) return;
        given.push(view.id);
        await people.answer(view, name, { verdict: 'approve' });
      }
    }
    await Promise.all([work('ana'), work('ben')]);
    expect(given.toSorted()).toEqual(ids(people.presented));
    expect(describeCounts(await countCampaign(desk(), scope('ana').campaign!))).toBe(
      '12 drafts: 12 approved',
    );
  });

  test('approving what was shown leaves out a draft that changed and one that arrived', async () => {
    const { gate, people, scope, open, desk } = startCampaign(freshStore().config);
    for (let index = 0; index < 20; index++) await open(draftFor(`N${index}`));
    const { token, drafts } = await offerBatch(desk(), scope('ana'));
    const late = await open(draftFor('Late'));
    await people.answer(drafts[3]!, 'ben', { content: draftFor('N3', '90%') });

    expect(await approveShown(desk(), scope('ben'), token)).toBeUndefined();
    const outcome = (await approveShown(desk(), scope('ana'), token))!;
    expect(outcome.leftOut).toMatchObject([
      { id: drafts[3]!.id, reason: expect.stringContaining('changed') },
      { id: late.id, reason: expect.stringContaining('arrived') },
    ]);
    const { items } = await gate.list({ status: 'approved' });
    expect(items.map(({ result }) => result?.reviewers[0]?.id)).toEqual(Array(19).fill('ana'));
    expect(ids((await approveShown(desk(), scope('ana'), token))!.done)).toEqual(ids(outcome.done));
  });
});
