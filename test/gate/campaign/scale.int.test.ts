import { join } from 'node:path';
import { Redis } from 'ioredis';
import Sqlite from 'libsql';
import { expect, test } from 'vitest';
import { offerBatch } from '../../../src/gate/campaign/approve-shown.ts';
import { differencesFrom } from '../../../src/gate/campaign/differences.ts';
import { afterAnswer, draftStep, recordAnswer } from '../../../src/gate/campaign/flow.ts';
import { countOf } from '../../../src/gate/campaign/groups.ts';
import { peerFindings } from '../../../src/gate/campaign/peer-findings.ts';
import { loadFixes, loadPeers, recordFix } from '../../../src/gate/campaign/peers.ts';
import { trackProgress } from '../../../src/gate/campaign/progress.ts';
import { setAside } from '../../../src/gate/campaign/set-aside.ts';
import { groupsFor, waitingFor } from '../../../src/gate/campaign/waiting-for.ts';
import { listWaiting } from '../../../src/gate/campaign/waiting-list.ts';
import type { Content, GateConfig, ReviewOptions } from '../../../src/index.ts';
import { waitingRows } from '../../../src/present/waiting.ts';
import { countReads } from '../../support/count-reads.ts';
import { onBothStores } from '../../support/gate.ts';
import { skipTime } from '../../support/slack.ts';
import { draftFor, startCampaign } from './outreach.ts';

function start(config: GateConfig) {
  const started = startCampaign(config);
  const { gate, desk, scope } = started;
  const everywhere = { ...scope('ana'), campaign: undefined };
  let opened = 0;

  async function openMany(
    count: number,
    options: ReviewOptions = {},
    draft: (name: string) => Content = draftFor,
    channel = 'desk:sales',
  ) {
    const reviews = await Promise.all(
      Array.from({ length: count }, () =>
        gate.open(draft(`Buyer${opened++}`), 'all', channel, { campaign: 'spring', ...options }),
      ),
    );
    const refs = reviews.map(({ id }) => ({ id: id!, delivery: 0 }));
    for (const ref of refs) await expect.poll(async () => (await desk().view(ref))?.receipt).toBeDefined();
    return Promise.all(refs.map(async (ref) => (await desk().view(ref))!));
  }

  const rows = async (limit = 50, skip = 0) =>
    waitingRows(await listWaiting(desk(), await groupsFor(desk(), everywhere), limit, skip));
  const findings = async (ref: { id: string; delivery: number }) =>
    (await peerFindings(desk(), scope('ana'))((await desk().view(ref))!)).findings.map(
      ({ detail }) => detail,
    );
  return { ...started, everywhere, openMany, rows, findings };
}

/** Leaves a store with only the indexes that format 1 had. */
async function removeGroups({ dataDir, redisUrl, namespace }: GateConfig) {
  if (dataDir) {
    const sqlite = new Sqlite(join(dataDir, 'gate.db'));
    sqlite.exec(`DROP TABLE waiting; DROP TABLE waiting_sizes;
      DELETE FROM indexes WHERE name LIKE 'to:%' OR name LIKE 'greets:%'`);
    return void sqlite.close();
  }
  const client = new Redis(redisUrl!);
  const keys = await client.keys(`{${namespace}}:*`);
  await client.del(keys.filter((key) => /}:(waiting$|grouped$|i:to:|i:greets:)/.test(key)));
  client.disconnect();
}

onBothStores((freshStore) => {
  test('a store without groups gets them, and its approved drafts still count as duplicates', async () => {
    const { config } = freshStore();
    const before = start(config);
    const [approved] = await before.openMany(105);
    const [twin] = await before.openMany(1, {}, () => draftFor('Buyer0'));
    await before.people.answer(approved!, 'ana', { verdict: 'approve' });
    await before.gate.close();
    await removeGroups(config);

    const { gate, findings, rows } = start(config);
    await gate.list({ limit: 1 });
    expect(await findings(twin!)).toEqual([expect.stringContaining('One is approved already')]);
    expect((await rows()).rows).toMatchObject([{ group: { size: '105 drafts' } }]);
  });

  test('the next draft, a list and an untick read as much in a large campaign as in a small one', async () => {
    const { openMany, desk, scope, people, rows, findings } = start(freshStore().config);
    const flow = () => ({ desk: desk(), scope: scope('ana') });

    async function reads() {
      const step = await draftStep(flow());
      if (step.kind !== 'draft') throw new Error('No draft waits.');
      const { view } = await people.answer(step.view, 'ana', { verdict: 'approve' });
      await expect.poll(() => people.updated.some(({ id }) => id === view!.id)).toBe(true);
      const press = await countReads(async () => {
        const next = await afterAnswer(flow(), view!, await recordAnswer(flow(), view!));
        if (next.kind === 'draft') await Promise.all([findings(next.view), loadPeers(desk(), scope('ana'))]);
      });
      const untick = await countReads(() => setAside(desk(), scope('ana'), { back: [view!.id] }));
      return press + untick + (await countReads(rows));
    }

    await openMany(50);
    const small = await reads();
    await openMany(200);
    // The job that closes the approved draft may still be reading it.
    expect(await reads()).toBeLessThan(small + 10);
    expect(small).toBeGreaterThan(40);
    expect(await offerBatch(desk(), scope('ana'))).toMatchObject({ drafts: { length: 200 }, more: 48 });
  });

  test('counts are true, and the newest review comes first when it is due first', async () => {
    const { openMany, rows, people } = start(freshStore().config);
    const [first, second] = await openMany(110, { timeout: '1d' });
    await openMany(3, { timeout: '1d', approvers: ['ben'] });
    await openMany(2, { timeout: '2d', approvers: ['ana'] });
    await openMany(4, { campaign: undefined, timeout: '3d', title: 'Later' });
    await openMany(1, { campaign: undefined, timeout: '30m', title: 'Urgent' });
    for (const view of [first!, second!])
      await people.answer(view, 'ben', { comments: [{ severity: 'minor', text: 'Why?' }] });

    expect(await rows(3)).toMatchObject({
      rows: [
        { title: 'Urgent' },
        { group: { size: '112 drafts' }, remark: 'ben: Why? (and 1 more)' },
        { title: 'Later' },
      ],
      rest: 'And 3 drafts more, due later.',
    });
    expect(await rows(3, 3)).toMatchObject({ rows: { length: 3 }, rest: undefined });
  });

  test('a review moves between lists with every change, and leaves them at its deadline', async () => {
    const { openMany, desk, everywhere, people, gate } = start(freshStore().config);
    const waits = async (name: string) => {
      const scope = { ...everywhere, person: people.person(name) };
      const views = await waitingFor(desk(), scope);
      expect(countOf(await groupsFor(desk(), scope))).toBe(views.length);
      return views.length;
    };
    const both = async () => [await waits('ana'), await waits('ben')];
    const [pair] = await openMany(2, { quorum: 2, timeout: '1d' });
    const stages = [{ channel: 'desk:sales', approvers: ['ben'] }];
    const [staged] = await openMany(2, { approvers: ['ana'], stages, timeout: '1d' });
    const [, withdrawn] = await openMany(3, { timeout: '1h' });
    expect(await both()).toEqual([7, 5]);

    await people.answer(pair!, 'ana', { verdict: 'approve' });
    expect(await both()).toEqual([6, 5]);
    await people.answer(pair!, 'ben', { content: draftFor('Kim') });
    expect(await both()).toEqual([7, 5]);
    await people.answer(staged!, 'ana', { verdict: 'approve' });
    await expect.poll(both).toEqual([6, 6]);
    await gate.withdraw(withdrawn!.id);
    expect(await both()).toEqual([5, 5]);
    skipTime(2 * 3_600_000);
    expect(await both()).toEqual([3, 3]);
  });

  test("a channel's history pages through waiting and ended reviews in one order", async () => {
    const { openMany, desk, people } = start(freshStore().config);
    const views = await openMany(5, { campaign: undefined });
    for (const view of [views[1]!, views[2]!]) await people.answer(view, 'ana', { verdict: 'approve' });
    const ids = views.map(({ id }) => id).toSorted();
    for (const ascending of [true, false]) {
      const first = await desk().list({ channel: 'desk', limit: 3, ascending });
      const rest = await desk().list({ channel: 'desk', limit: 3, ascending, cursor: first.next! });
      expect([...first.items, ...rest.items].map(({ id }) => id)).toEqual(ascending ? ids : ids.toReversed());
      expect(rest.next).toBeNull();
    }
  });

  test('a duplicate and a stuck name are found far beyond the sample of newest drafts', async () => {
    const { openMany, findings, people } = start(freshStore().config);
    const [oldest] = await openMany(50, {}, (name) => ({ ...draftFor(name), body: draftFor('John').body }));
    const [twin] = await openMany(1, {}, () => draftFor('Buyer0'));
    await openMany(45);
    const duplicate = expect.stringContaining('buyer0@client.example also gets 1 other draft');
    expect(await findings(oldest!)).toEqual([duplicate, expect.stringContaining('greet “John”')]);
    expect(await findings(twin!)).toEqual([duplicate]);

    await people.answer(twin!, 'ana', { content: draftFor('Kim') });
    await openMany(5);
    expect(await findings(oldest!)).toEqual([]);
  });

  test("a reviewer's drafts keep their template when the newest went to someone else", async () => {
    const { openMany, desk, scope } = start(freshStore().config);
    const [own] = await openMany(3);
    await openMany(41, {}, draftFor, 'desk:legal');
    const peers = await loadPeers(desk(), scope('ana'));
    expect([peers.drafts.length, differencesFrom(peers)(own!)?.length]).toEqual([3, 3]);
  });

  test('a fix in many batches pushes out no earlier fix, and progress counts on without keeping every id', async () => {
    const { openMany, desk, scope, people } = start(freshStore().config);
    const [draft] = await openMany(1);
    const { view } = await people.answer(draft!, 'ana', { content: draftFor('Kim') });
    const fixes = ['40%', 'STOP'].map((was) => [{ path: '/body', was, now: 'new' }]);
    for (let batch = 0; batch < 25; batch++)
      await recordFix(desk(), scope('ana').campaign!, fixes[Math.min(batch, 1)]!, [view!]);
    expect(await loadFixes(desk(), scope('ana'))).toEqual(fixes);

    for (const list of ['a', 'b', 'b'])
      await trackProgress(desk(), scope('ana'), {
        answered: Array.from({ length: 200 }, (_none, n) => list + n),
      });
    expect(await trackProgress(desk(), scope('ana'))).toMatchObject({
      answered: 400,
      latest: { length: 250 },
    });
  });
});
