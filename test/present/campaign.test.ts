import { expect, test } from 'vitest';
import { differencesFrom } from '../../src/gate/campaign/differences.ts';
import { offerFix } from '../../src/gate/campaign/fix-once.ts';
import { loadPeers } from '../../src/gate/campaign/peers.ts';
import { fixChoices, fixPlaces, placeCaption } from '../../src/present/campaign.ts';
import { renewal, startCampaign } from '../gate/campaign/outreach.ts';
import { scratchFolder } from '../support/scratch.ts';

async function start(changeOne: (body: string) => string) {
  const { open, desk, scope } = startCampaign({ dataDir: scratchFolder() });
  const odd = await open({ ...renewal(0), body: changeOne(renewal(0).body) });
  for (let index = 1; index < 40; index++) await open(renewal(index));
  return { odd, desk: desk(), scope: scope('ana') };
}

test('a fix is previewed once for each place that it falls in, the rarest first', async () => {
  const { desk, scope } = await start((body) => body.replace('coffee', 'coffee or an early lunch'));
  const offer = await offerFix(desk, scope, [{ path: '/body', was: 'early', now: 'now' }]);
  expect(fixPlaces(fixChoices(offer!)[0]!).map(placeCaption)).toEqual([
    expect.stringMatching(/^Only sam0@/),
    expect.stringMatching(/^39 drafts, such as kim1@/),
  ]);
});

test('an added promise stands out from the merge fields, and the other month is not called missing', async () => {
  const { odd, desk, scope } = await start((body) => body.replace('year.', 'year. Savings are guaranteed!'));
  const runs = differencesFrom(await loadPeers(desk, scope))(odd)!.flatMap((field) => field.runs);
  expect(runs.filter(({ kind, rare }) => rare ?? kind === 'missing')).toEqual([
    { kind: 'differs', text: 'Savings are guaranteed!', rare: true },
  ]);
  expect(runs).toContainEqual({ kind: 'differs', text: 'Sam' });
});
