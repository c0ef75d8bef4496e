import { expect, test } from 'vitest';
import { approveShown, offerBatch } from '../../../src/gate/campaign/approve-shown.ts';
import { differencesFrom } from '../../../src/gate/campaign/differences.ts';
import { offerFix } from '../../../src/gate/campaign/fix-once.ts';
import { applyFix } from '../../../src/gate/campaign/flow.ts';
import { oldWordsFinder } from '../../../src/gate/campaign/old-words.ts';
import { loadPeers } from '../../../src/gate/campaign/peers.ts';
import { setAside } from '../../../src/gate/campaign/set-aside.ts';
import { stuckName } from '../../../src/gate/campaign/stuck-name.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { draftFor, startCampaign } from './outreach.ts';

function start(dataDir = scratchFolder()) {
  const started = startCampaign({ dataDir });
  const { desk, scope } = started;
  const list = (name = 'ana') => offerBatch(desk(), scope(name));
  const reasons = async (name?: string) => (await list(name)).leftOut.map(({ reason }) => reason);
  return { ...started, list, reasons };
}

test('a duplicate recipient stays out of a list, also one that arrives later or was approved, until its twin is rejected', async () => {
  const { open, list, reasons, desk, scope, people } = start();
  await open(draftFor('Sam'));
  const kim = await open({ ...draftFor('Kim'), cc: 'sam@client.example' });
  const { token } = await list();
  const twin = await open({ ...draftFor('Sam'), to: 'Sam Lee <SAM@client.example>' });
  expect((await approveShown(desk(), scope('ana'), token))?.done).toMatchObject([{ id: kim.id }]);
  await people.answer(twin, 'ana', { verdict: 'reject' });
  expect(await reasons()).toEqual([]);
  await open(draftFor('Kim', '5%'));
  expect(await reasons()).toEqual([expect.stringMatching(/Duplicate recipient: kim@.*approved already/)]);
});

test('a name in every greeting is found, also once most drafts are corrected', async () => {
  const { open, reasons, people } = start();
  const views = [];
  for (const name of ['Sam', 'Kim', 'Ola', 'Lee'])
    views.push(await open({ ...draftFor(name), body: draftFor('Sam').body }));
  expect(await reasons()).toEqual(Array.from({ length: 3 }, () => expect.stringContaining('greet “Sam”')));
  await people.answer(views[1]!, 'ana', { content: draftFor('Kim') });
  await people.answer(views[2]!, 'ana', { content: draftFor('Ola') });
  expect(await reasons()).toHaveLength(1);
});

test.each([
  ['Hi John,', 'a b c', 'John'],
  ['Dear Ms Silva,', 'silva kim', 'Silva'],
  ['Hi Jennifer,', 'jennifer kim ola', 'Jennifer'],
  ['Hi Zoë,', 'zoe.a zoe.b zoe.c', undefined],
  ['Hi John,', 'a a a', undefined],
  ...[
    'Hi team,',
    'Hi there,',
    'Hi Everyone!',
    'Dear Valued Customer,',
    'Dear Homeowner,',
    'Dear Sir or Madam,',
  ].map((greeting) => [greeting, 'a b c', undefined] as const),
])('%j to %j repeats the name %j', (greeting, people, name) => {
  const drafts = people
    .split(' ')
    .map((one) => ({ content: `${greeting}\n\nNews.`, to: [`${one}@x.example`] }));
  expect(stuckName(drafts)).toBe(name);
});

test('after a fix, the drafts that it missed are named, marked and kept out of every list', async () => {
  const { open, desk, scope, reasons, people } = start();
  for (const name of ['Al', 'Bo', 'Cy', 'Di'])
    await people.answer(await open(draftFor(name, '€49')), 'ana', { verdict: 'approve' });
  const fixed = await open(draftFor('Sam', '€49'));
  const missed = await open(draftFor('Kim', '€49/seat'));
  const { token } = (await offerFix(desk(), scope('ana'), [{ path: '/body', was: '€49', now: '€59' }]))!;
  expect((await applyFix({ desk: desk(), scope: scope('ana') }, { token })).outcome).toMatchObject({
    count: 1,
    leftOut: [{ id: missed.id, reason: expect.stringContaining('“€49/seat”') }],
  });
  expect(await reasons('ben')).toEqual([expect.stringContaining('“€49/seat”')]);

  const compare = differencesFrom(await loadPeers(desk(), scope('ben')));
  const marked = async (ref: typeof fixed) =>
    compare((await desk().view(ref))!)!
      .at(-1)!
      .runs.flatMap(({ kind, text }) => (kind === 'differs' ? text : []));
  expect([await marked(fixed), await marked(missed)]).toEqual([['Sam'], ['Kim', '€49/seat']]);
});

test.each([
  ['€49', '€59', 'Only €49.', ['€49']],
  ['€49', '€59', '€490 or €49.50', []],
  ['€49/seat', '€59/seat', '€49 a seat', ['€49']],
  ['40%', '15%', '140% or 1.40%', []],
  ['call', 'quick call', 'A quick call, or a recall', []],
])('where %j became %j, %j still holds %j', (was, now, subject, found) => {
  expect(oldWordsFinder([[{ path: '/body', was, now }]])({ subject })).toEqual(found);
});

test("setting aside is one person's, and outlives a restart", async () => {
  const dataDir = scratchFolder();
  const first = start(dataDir);
  const { id } = await first.open(draftFor('Sam'));
  await setAside(first.desk(), first.scope('ana'), { aside: [id] });
  await first.gate.close();

  const { open, reasons, desk, scope } = start(dataDir);
  await open(draftFor('Kim'));
  expect([await reasons(), await reasons('ben')]).toEqual([['You set it aside.'], []]);
  await setAside(desk(), scope('ana'), { back: [id], list: 'an older list, still open elsewhere' });
  expect(await reasons()).toHaveLength(1);
  await setAside(desk(), scope('ana'), { back: [id] });
  expect(await reasons()).toEqual([]);
});
