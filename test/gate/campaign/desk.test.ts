import { expect, onTestFinished, test, vi } from 'vitest';
import { approveShown, offerBatch } from '../../../src/gate/campaign/approve-shown.ts';
import { differencesFrom } from '../../../src/gate/campaign/differences.ts';
import { acceptFix, offerFix } from '../../../src/gate/campaign/fix-once.ts';
import { loadPeers } from '../../../src/gate/campaign/peers.ts';
import { leaveQueue, nextDraft } from '../../../src/gate/campaign/queue.ts';
import { replacementsIn } from '../../../src/gate/campaign/replacements.ts';
import { waitingFor } from '../../../src/gate/campaign/waiting-for.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { draftFor, startCampaign } from './outreach.ts';

const ids = (items: { id: string }[]) => items.map(({ id }) => id);

const start = (config = {}) => startCampaign({ dataDir: scratchFolder(), ...config });

test('what waits for me is what I can see and approve, soonest deadline first', async () => {
  const { people, scope, open, desk } = start();
  const never = await open('never', { timeout: 0 });
  const later = await open('later', { timeout: '2h', approvers: ['ana'] });
  const soon = await open('soon', { timeout: '1h', campaign: undefined });
  await open('private', {}, 'desk:legal');
  await open('not mine', { approvers: ['ben'] });
  await open('my own', { requestedBy: 'ana' });
  await people.answer(await open('half done', { quorum: 2 }), 'ana', { verdict: 'approve' });
  expect(ids(await waitingFor(desk(), scope('ana')))).toEqual(ids([later, never]));
  expect(ids(await waitingFor(desk(), { ...scope('ana'), campaign: undefined }))).toEqual(
    ids([soon, later, never]),
  );
});

test('a skipped draft goes to the end of my queue and is free for others', async () => {
  const { people, scope, open, desk } = start();
  const [first, second] = [await open('first'), await open('second')];
  const next = (name: string, skip?: string) => nextDraft(desk(), scope(name), { skip });
  expect(await next('ana')).toMatchObject({ view: { id: first.id }, left: 2 });
  expect(await next('ana', first.id)).toMatchObject({ view: { id: second.id }, again: false });
  expect((await next('ana')).view?.id).toBe(second.id);
  expect((await next('ben')).view?.id).toBe(first.id);
  await people.answer(second, 'ana', { verdict: 'approve' });
  expect(await next('ana')).toMatchObject({ view: undefined, left: 1 });
  await leaveQueue(desk(), people.person('ben'));
  expect(await next('ana')).toMatchObject({ view: { id: first.id }, again: true });
});

test('a draft is freed when its reviewer walks away', async () => {
  const { scope, open, desk } = start();
  const { id } = await open('only');
  await nextDraft(desk(), scope('ana'));
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 4 * 60_000 });
  onTestFinished(() => void vi.useRealTimers());
  expect((await nextDraft(desk(), scope('ben'))).view?.id).toBe(id);
});

test('a batch takes drafts that only go outside, and no other with a finding, an objection or an unread file', async () => {
  const { people, scope, open, desk } = start({ internalDomains: 'acme.example' });
  await open(draftFor('{{name}}'));
  await open({ ...draftFor('Kim'), attachments: [{ path: 'offer.pdf' }] });
  const round = await open(draftFor('Lee'));
  await people.answer(round, 'ben', { comments: [{ severity: 'major', text: 'Too much.' }] });
  await open(draftFor('Lee', '30%'), { revises: round.id });
  const [plain, unticked] = [await open(draftFor('Sam')), await open(draftFor('Max'))];
  await open(draftFor('Unshown'));

  const offer = await offerBatch(desk(), scope('ana'), (views) => views.slice(0, 2));
  expect(offer.leftOut.map(({ reason }) => reason).join()).toMatch(/placeholder.*attachment.*objection/);
  expect([ids(offer.drafts), offer.more]).toEqual([ids([plain, unticked]), 1]);
  const outcome = await approveShown(desk(), scope('ana'), offer.token, [plain.id, offer.leftOut[0]!.id]);
  expect(outcome).toMatchObject({ done: [{ id: plain.id, status: 'approved' }], leftOut: [] });
});

test('a draft that someone edited and sent back is reported as neither approved nor fixed', async () => {
  const { people, scope, open, desk } = start();
  const view = await open(draftFor('Kim'));
  const list = await offerBatch(desk(), scope('ana'));
  const fix = await offerFix(desk(), scope('ana'), [{ path: '/body', was: '40%', now: '15%' }]);
  await people.answer(view, 'ben', { verdict: 'request-changes', content: draftFor('Kimberly') });

  const refused = { done: [], leftOut: [{ id: view.id, reason: expect.stringContaining('ended') }] };
  expect(await approveShown(desk(), scope('ana'), list.token)).toMatchObject(refused);
  expect(await acceptFix(desk(), people.person('ana'), fix!.token)).toMatchObject(refused);
});

test("a fix is the reviewer's edit of the previewed versions, and approves nothing", async () => {
  const { people, scope, open, desk } = start();
  const plain = await open(draftFor('Kim'));
  const moved = await open(draftFor('Lee'));
  await open(draftFor('Max'), { locked: ['/body'] });
  await open(draftFor('Ned', '140%'));
  const replacements = replacementsIn(draftFor('Sam'), draftFor('Sam', '15%'));
  const offer = (await offerFix(desk(), scope('ana'), replacements))!;
  expect(offer.drafts.map(({ view }) => view.id)).toEqual(ids([plain, moved]));
  expect(offer.drafts[0]!.changes[0]![0]!.runs).toContainEqual({ kind: 'added', text: '15' });

  await people.answer(moved, 'ben', { content: draftFor('Leigh') });
  expect(await approveShown(desk(), scope('ana'), offer.token)).toBeUndefined();
  for (const _press of [1, 2]) {
    expect(await acceptFix(desk(), people.person('ana'), offer.token)).toMatchObject({
      done: [{ id: plain.id, status: 'pending', content: draftFor('Kim', '15%'), editors: ['ana'] }],
      leftOut: [{ id: moved.id }],
    });
  }
});

test('differences mark what a draft adds to its template and what it lacks, and keep its whole text', async () => {
  const { scope, open, desk } = start();
  for (const name of ['Kim', 'Lee', 'Max']) await open(draftFor(name));
  const other = await open({ body: 'Something else entirely, from no template.' });
  const body = draftFor('Sam', '90%').body.replace(' Reply STOP to opt out.', '');
  const odd = await open({ ...draftFor('Sam'), body });

  const compare = differencesFrom(await loadPeers(desk(), scope('ana')));
  const { runs } = compare(odd)!.find(({ path }) => path === '/body')!;
  const texts = (...kinds: string[]) =>
    runs.filter(({ kind }) => kinds.includes(kind)).map(({ text }) => text);
  expect(texts('differs')).toEqual(['Sam', '90%']);
  expect(texts('missing').join(' ')).toMatch(/^40% .*Reply STOP to opt out/);
  expect(texts('same', 'differs').join('')).toBe(body);
  expect(compare(other)).toBeUndefined();
  expect(
    differencesFrom(await loadPeers(desk(), { ...scope('ana'), sees: () => false }))(odd),
  ).toBeUndefined();
});
