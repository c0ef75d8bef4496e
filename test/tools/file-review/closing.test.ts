import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { BLOCKER, EDIT, expectWarningUnlessStrict, fileUnderReview, OFFER, rules } from './folder.ts';

type Folder = ReturnType<typeof fileUnderReview>;

const CASES: [
  name: string,
  refusals: string[],
  waivable: boolean,
  arrange: (offer: Folder) => Promise<unknown>,
][] = [
  ['nothing was ever opened', ['G1'], false, async () => {}],
  ['an approval was not collected', ['G1'], false, async (offer) => offer.type('ana', '## APPROVE')],
  ['a blocker is open', ['G2'], true, (offer) => offer.answer('ana', BLOCKER)],
  ['a major comes with an approval', ['G2'], true, (offer) => offer.answer('ana', '## MAJOR\n## APPROVE')],
  ['it is rejected', ['G2', 'G2'], true, (offer) => offer.answer('ana', '## REJECT\nNo.')],
  [
    "someone approves over another's blocker",
    ['G2'],
    true,
    async (offer) => [await offer.answer('ana', BLOCKER), await offer.answer('ben', '## APPROVE')],
  ],
  ['the name is blank', ['G3'], true, (offer) => offer.answer(' \u200b', '## APPROVE')],
  [
    'the sidecar changed after collect',
    ['G4'],
    true,
    async (offer) => [await offer.answer('ana', '## APPROVE'), offer.type('ana', BLOCKER)],
  ],
  ['the last round is refused', ['G2', 'G5'], false, (offer) => offer.answer('ana', BLOCKER)],
  ['a kind is unknown', ['G7'], true, (offer) => offer.answer('ana', '## BLOKER b2\n## APPROVE')],
  ['an edit has no after', ['G7'], true, (offer) => offer.answer('ana', '## EDIT b3\n- before: reply')],
  ['a quote is not there', ['G7'], true, (offer) => offer.answer('ana', '## NIT b2\n> Never written')],
  ['a block is not there', ['G7'], true, (offer) => offer.answer('ana', '## NIT b99\nHm.')],
  ['a before is not there', ['G7'], true, (offer) => offer.answer('ana', EDIT.replace('earliest', 'latest'))],
  ['the sidecar says nothing', ['G7'], true, (offer) => offer.answer('ana', '## NOTE')],
  [
    'the sidecar is for another file',
    ['G7'],
    true,
    (offer) => offer.answer('ana', '<!-- human-gate:v1 target=plan.md round=1 -->\n## APPROVE'),
  ],
];

const STRICT_CASES: [name: string, refusal: string, arrange: (offer: Folder) => Promise<unknown>][] = [
  ['nobody approved', 'G8', (offer) => offer.answer('ana', '## NIT\nFine.')],
  ['the edits are not applied', 'G9', (offer) => offer.answer('ana', `${EDIT}## APPROVE`)],
  [
    'the file changed after the approval',
    'G9',
    async (offer) => [await offer.answer('ana', '## APPROVE'), offer.write(`${OFFER} `)],
  ],
];

test.each(CASES)('status and close both refuse when %s: %j', async (_name, refusals, waivable, arrange) => {
  const offer = fileUnderReview(OFFER, refusals.includes('G5') ? { maxRounds: 1 } : {});
  await arrange(offer);
  const [status, closing] = [await offer.status(), await offer.close()];
  expect(rules(closing.refusals)).toEqual(refusals);
  expect(closing.ending).toBe(refusals.includes('G5') ? 'escalated' : 'refused');
  expect(status.refusals).toEqual(closing.refusals);
  expect(status.ending).not.toBe('passed');

  const waived = await offer.close({ waive: 'Agreed by phone.' });
  expect(waived.waived).toEqual(waivable ? closing.refusals : []);
  expect(waived.ending === 'passed').toBe(waivable);
  expect(await offer.status()).toMatchObject({ closed: waivable, refusals: waived.refusals });
});

test.each(STRICT_CASES)('when %s, %s warns, and refuses under --strict', async (_name, refusal, arrange) => {
  const offer = fileUnderReview();
  await arrange(offer);
  await expectWarningUnlessStrict(offer, refusal);
});

test.each(['', '  ', '\u200b', '-'])(
  'G6 refuses the waiver %j, and status still shows what it left standing',
  async (waive) => {
    const offer = fileUnderReview();
    await offer.answer('ana', BLOCKER);
    expect(rules((await offer.close({ waive })).refusals)).toEqual(['G2', 'G6']);
    expect(await offer.status()).toMatchObject({ closed: false, ending: 'refused' });
  },
);

test('a clean last round closes, even while its edits wait for apply', async () => {
  const offer = fileUnderReview(OFFER, { maxRounds: 1 });
  await offer.answer('ana', `${EDIT}## APPROVE`);
  expect(await offer.close({ strict: true })).toMatchObject({ ending: 'refused' });
  await offer.apply();
  expect(await offer.close({ strict: true })).toMatchObject({ ending: 'passed', warnings: [] });
});

test('waiving an edit that could not be placed does not satisfy --strict', async () => {
  const offer = fileUnderReview();
  await offer.answer('ana', `${EDIT.replace('earliest', 'latest')}## APPROVE`);
  expect(rules((await offer.close({ strict: true, waive: 'A typo.' })).refusals)).toEqual(['G7', 'G9']);
});

test('deleting a collected sidecar loses no objection', async () => {
  const offer = fileUnderReview();
  await offer.answer('ana', BLOCKER);
  rmSync(offer.sidecar);
  expect(rules((await offer.close()).refusals)).toEqual(['G2']);
});

test('a waiver is in the audit with its reason, its giver and what it overrode', async () => {
  const offer = fileUnderReview();
  await offer.answer('ana', BLOCKER);
  await offer.close({ waive: 'The source is in the appendix.' });
  const [review] = await offer.reviews();
  expect(review?.audit.slice(-3)).toMatchObject([
    {
      type: 'waived',
      actor: { name: 'lee', unverified: true },
      data: {
        reason: 'The source is in the appendix.',
        refusals: [expect.stringMatching(/^G2 .*No source/)],
      },
    },
    { type: 'settled', data: { how: 'waived' } },
    { type: 'closed' },
  ]);
});

test('a waiver does not cover feedback that comes after it', async () => {
  const offer = fileUnderReview();
  await offer.answer('ana', '## APPROVE');
  offer.type('ana', '## NIT\nA comma.');
  await offer.close({ waive: 'Only a comma.' });
  offer.type('ana', BLOCKER);
  expect(await offer.status()).toMatchObject({ closed: false, ending: 'feedbackWaits' });
  expect(rules((await offer.close()).refusals)).toEqual(['G4']);
});
