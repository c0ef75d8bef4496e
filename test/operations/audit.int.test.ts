import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { hashEntry } from '../../src/gate/review/audit.ts';
import { dueWork } from '../../src/gate/review/due-work.ts';
import type { Store } from '../../src/gate/store.ts';
import type { Submission } from '../../src/index.ts';
import { exportAudit, type AuditFilter } from '../../src/operations/audit-export.ts';
import { verifyExport, verifyStore, type AuditReport } from '../../src/operations/audit-verify.ts';
import { readJsonLines } from '../../src/operations/json-lines.ts';
import { draft } from '../api/described-api.ts';
import { scratchFolder } from '../support/scratch.ts';
import { mail, startHistory } from './history.ts';
import Sqlite from 'libsql';

const kindsOf = ({ flaws }: AuditReport) => [...new Set(flaws.map(({ kind }) => kind))];

/** Two reviews: events 0 to 4 are an edited approval, and 5 to 8 a rejection. */
async function startAudited() {
  const dataDir = scratchFolder();
  const { review, runtime, store } = await startHistory({ dataDir });
  const first = await review({ verdict: 'approve', content: { ...draft, body: 'We can offer 15% off.' } });
  const second = await review({ verdict: 'reject', reason: 'Dull' }, { campaign: 'q1' }, mail);

  async function exported(filter: AuditFilter = {}) {
    const lines: string[] = [];
    for await (const line of exportAudit(runtime.core, filter)) lines.push(JSON.stringify(line));
    return lines;
  }
  function tamper(sql: string) {
    const database = new Sqlite(join(dataDir, 'gate.db'));
    database.exec(sql);
    database.close();
  }
  return { first, second, store, exported, tamper };
}

function verifyFile(data: string | Buffer, store?: Store) {
  const path = join(scratchFolder(), 'audit.jsonl');
  writeFileSync(path, data);
  return verifyExport(readJsonLines(path), store);
}

test('filters select reviews and events, and each such export verifies', async () => {
  const { first, second, exported } = await startAudited();
  const cases: [AuditFilter, string][] = [
    [{ review: first }, 'opened delivered edited decided ended'],
    [{ campaign: 'q1', owner: 'agent', status: 'rejected' }, 'opened delivered decided ended'],
    [{ owner: 'other' }, ''],
    [{ type: ['decided'], actor: 'ANA', since: 0 }, 'decided decided'],
    [{ review: second, channel: 'agent' }, 'opened'],
    [{ until: 0 }, ''],
  ];
  for (const [filter, types] of cases) {
    const lines = await exported(filter);
    expect(lines.map((line) => JSON.parse(line).type).join(' ')).toBe(`${types} export-end`.trim());
    expect((await verifyFile(lines.join('\n'))).flaws).toEqual([]);
  }
});

test('an export verifies however it was saved, and not once it was tampered with', async () => {
  const lines = await (await startAudited()).exported();
  const windows = `\ufeff${lines.join('\r\n')}\r\n\r\n`;
  for (const saved of [lines.join('\n'), windows, Buffer.from(windows, 'utf16le')])
    expect(await verifyFile(saved)).toEqual({ reviews: 2, events: 9, flaws: [] });
  await expect(verifyFile(Buffer.from(windows.slice(1), 'utf16le'))).rejects.toThrow(
    'without a byte-order mark',
  );

  const forged = { ...JSON.parse(lines[3]!), actor: { id: 'bo', name: 'bo' } };
  const cases: [string[], string[]][] = [
    [lines.with(3, JSON.stringify(forged)), ['altered']],
    [lines.with(3, JSON.stringify({ ...forged, hash: hashEntry(forged) })), ['altered']],
    [lines.toSpliced(2, 1), ['missing']],
    [lines.toSpliced(4, 1), ['missing']],
    [lines.slice(5), ['missing']],
    [lines.with(2, lines[3]!).with(3, lines[2]!), ['reordered']],
    [[...lines.slice(5, 9), ...lines.slice(0, 5), lines[9]!], ['altered']],
    [lines.slice(0, 5), ['cut-off']],
    [
      [...lines.slice(0, 5), lines[5]!.slice(0, 50)],
      ['unreadable', 'cut-off'],
    ],
    [[], ['cut-off']],
    [['# Notes'], ['unreadable']],
  ];
  for (const [changed, kinds] of cases) expect(kindsOf(await verifyFile(changed.join('\n')))).toEqual(kinds);
});

test.each([
  [`UPDATE entries SET entry = replace(entry, '"ana"', '"bo"')`, 'altered'],
  ['DELETE FROM entries WHERE seq = 2', 'missing'],
  ['DELETE FROM entries WHERE seq = 5', 'cut-off'],
  ['UPDATE entries SET seq = 9 WHERE seq = 2', 'reordered'],
  [`UPDATE entries SET entry = '{' WHERE seq = 2`, 'unreadable'],
  [`UPDATE reviews SET state = replace(state, '"now":"15"', '"now":"99"')`, 'altered'],
  [`UPDATE reviews SET state = replace(state, '"status":"rejected"', '"status":"approved"')`, 'altered'],
  [`UPDATE reviews SET state = replace(state, '"name":"ana"', '"name":"bo"')`, 'altered'],
  [`UPDATE reviews SET state = json_set(state, '$.verdicts', json('[]'))`, 'altered'],
  [`UPDATE reviews SET state = json_set(state, '$.request.owner', 'other')`, 'altered'],
  [`UPDATE reviews SET state = replace(state, 'Dull', 'Fine')`, 'altered'],
  [`UPDATE reviews SET state = substr(state, 2)`, 'unreadable'],
  [`UPDATE blobs SET base64 = 'AAAA'`, 'altered'],
  [`UPDATE pieces SET bytes = x'000000'`, 'altered'],
])('in the store, %s is found', async (sql, kind) => {
  const { store, tamper } = await startAudited();
  expect(await verifyStore(store)).toEqual({ reviews: 2, events: 9, flaws: [] });
  tamper(sql);
  expect(kindsOf(await verifyStore(store))).toContain(kind);
});

test('stages, voided approvals and carried comments are sound, until a comment is reworded', async () => {
  const { review, people, store } = await startHistory();
  const comments = [{ severity: 'major' as const, text: 'Too generous' }];
  const options = { quorum: 2, title: 'Offer', stages: [{ channel: 'desk:b' }] };
  const first = await review(undefined, options);
  async function answer(name: string, submission: Partial<Submission>, id = first, delivery = 0) {
    const view = (await people.desk().view({ id, delivery }))!;
    expect((await people.answer(view, name, submission)).refusal).toBeUndefined();
  }
  await answer('ana', { verdict: 'approve' });
  await answer('ben', { verdict: 'approve', content: { ...draft, body: '15% off.' } });
  await answer('ana', { verdict: 'approve' });
  await people.next();
  await answer('kim', { verdict: 'request-changes', content: draft, comments }, first, 1);
  await answer('ana', { verdict: 'reject' }, await review(undefined, { revises: first }));
  expect((await verifyStore(store)).flaws).toEqual([]);

  // The second round still writes to the first, and the write below would lose to that.
  await expect.poll(async () => (await store.read(first))?.laterRound?.status).toBe('rejected');
  await expect.poll(async () => dueWork((await store.read(first))!)).toEqual([]);
  const before = (await store.read(first))!;
  const reworded = before.comments.map((comment) => ({ ...comment, text: 'Lovely' }));
  await store.write([
    { before, after: { ...before, version: before.version + 1, comments: reworded }, entries: [] },
  ]);
  expect((await verifyStore(store)).flaws).toMatchObject([{ kind: 'altered', review: first }]);
});

test('a whole deleted review is found only against an earlier export', async () => {
  const { first, store, exported } = await startAudited();
  const file = (await exported()).join('\n');
  expect((await verifyFile(file, store)).flaws).toEqual([]);
  await store.remove((await store.read(first))!);
  expect((await verifyStore(store)).flaws).toEqual([]);
  expect((await verifyFile(file, store)).flaws).toMatchObject([{ kind: 'missing', review: first }]);
});
