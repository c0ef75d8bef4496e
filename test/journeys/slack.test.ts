import { describe, expect, test } from 'vitest';
import { apply } from '../../src/index.ts';
import { onBothStores } from '../support/gate.ts';
import { approveWithEdits, DRAFT, reject, startSlackGate } from '../support/slack.ts';

onBothStores((freshStore) => {
  describe.each(['socket', 'http'] as const)('over %s', (mode) => {
    test('a person approves, edits and rejects, and each card closes with the outcome', async () => {
      const { slack, ask, ana, ben } = await startSlackGate(freshStore().config, { mode });

      const first = await ask(DRAFT, { requestedBy: 'outreach-agent', context: 'Sam asked for a quote.' });
      expect(first.card.buttons).toEqual(['Approve', 'Edit', 'Reject']);
      for (const words of ['Asked by outreach-agent', 'Decide by', 'Sam asked for a quote.', DRAFT.body]) {
        expect(first.card.text).toContain(words);
      }
      await ana.click(first.card, 'Approve');
      expect(await first.result()).toMatchObject({
        approved: true,
        reviewers: [{ id: ana.id, channel: 'slack' }],
      });
      await first.card.waitFor({ button: false, text: 'Approved by Ana Silva.' });

      const second = await ask();
      await approveWithEdits(ben, second.card, { body: DRAFT.body.replace('40', '15') });
      const { feedback } = await second.result();
      expect(feedback?.edits).toEqual([{ op: 'splice', path: '/body', at: 22, was: '40', now: '15' }]);
      expect(apply(DRAFT, feedback).body).toContain('15% off');
      await second.card.waitFor({ button: false, text: /Approved with edits by Ben Okafor[^]*40 → 15/ });

      const third = await ask();
      await reject(ana, third.card, 'Wrong price & wrong person');
      expect(await third.result()).toMatchObject({
        outcome: 'rejected',
        reason: 'Wrong price & wrong person',
      });
      await third.card.waitFor({
        button: false,
        text: /Rejected by Ana Silva[^]*Wrong price & wrong person/,
      });

      const fourth = await ask();
      await ben.reply(fourth.card, 'lgtm');
      expect((await fourth.result()).approved).toBe(true);
      expect(slack.violations()).toEqual([]);
    });
  });
});
