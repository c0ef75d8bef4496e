import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { storedKey } from '../../../src/api/keys.ts';
import { restoreSharedValues } from '../../../src/gate/shared-values.ts';
import { writeBackup, type Saved } from '../../../src/operations/backup-file.ts';
import { addReviewer, listReviewers, revokeReviewer } from '../../../src/web/inbox/reviewers.ts';
import { damage } from '../../operations/damage.ts';
import { openStore, startHistory } from '../../operations/history.ts';
import { callCommand } from '../../support/call-command.ts';
import { runCommand } from '../../support/command.ts';
import { freePort } from '../../support/free-port.ts';
import { onBothStores, type FreshStore } from '../../support/gate.ts';
import { scratchFolder } from '../../support/scratch.ts';

const CUT_OFF = Buffer.from('{"x');
const ADMIN = 'inbox:reviewer:admin';

/** A gate with a link that is out, two reviewers and `backup.jsonl`. `bo` was revoked after the backup. */
async function startBackedUp({ config, env: storeEnv }: FreshStore) {
  const cwd = scratchFolder();
  const env = { ...storeEnv, HUMAN_GATE_PORT: `${await freePort()}` };
  const run = (...args: string[]) => callCommand(args, { cwd, env });
  const history = await startHistory(config);
  const { desk } = history.runtime;
  await history.review();
  const link = await desk.link(history.people.presented[0]!, history.people.person('ana'));
  const identity = [await desk.storeId(), await storedKey(desk.records)];
  for (const name of ['admin', 'bo']) await addReviewer(desk.records, name);
  expect(await run('export', 'backup.jsonl')).toMatchObject({ code: 0 });
  await revokeReviewer(desk.records, 'bo');

  async function expectSameGate() {
    const restarted = (await startHistory(config)).runtime.desk;
    expect(await restarted.follow(link.split('/r/')[1]!)).toBeDefined();
    expect([await restarted.storeId(), await storedKey(restarted.records)]).toEqual(identity);
    expect(await listReviewers(restarted.records)).toMatchObject([{ name: 'admin' }]);
  }
  return { ...history, config, cwd, env, run, expectSameGate };
}

onBothStores((freshStore) => {
  test.each(['store-id', 'secret', 'api-key'])(
    "doctor's advice for a damaged %s ends with the same gate, though it ran before the import",
    async (key) => {
      const { config, runtime, run, expectSameGate } = await startBackedUp(freshStore());
      await runtime.close();
      await damage(config, 'record', key, CUT_OFF);
      expect(await run('doctor')).toMatchObject({
        code: 1,
        stdout: expect.stringContaining(`--record ${key}`),
      });
      expect(await run('remove-damaged', '--record', key)).toMatchObject({
        code: 0,
        stdout: expect.stringMatching(/human-gate import.*Without a backup/s),
      });
      expect(await run('doctor')).toMatchObject({ code: 0 });

      const between = await startHistory(config);
      await storedKey(between.store.records);
      await between.runtime.desk.sign('link', '');
      await between.runtime.close();
      expect(await run('import', 'backup.jsonl')).toMatchObject({
        code: 0,
        stdout: expect.stringContaining('and 1 record.'),
        stderr: expect.stringMatching(new RegExp(`Replaced .*\\n  ${key}\\n`)),
      });
      expect(await run('doctor')).toMatchObject({ code: 0 });
      await expectSameGate();
    },
  );

  test('an import repairs damaged shared values that were not removed', async () => {
    const { config, runtime, run, expectSameGate, cwd, env } = await startBackedUp(freshStore());
    await runtime.close();
    for (const key of ['store-id', 'secret', 'api-key']) await damage(config, 'record', key, CUT_OFF);
    expect(await runCommand(['serve'], { cwd, env })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('remove-damaged --record store-id'),
    });
    expect(await run('import', 'backup.jsonl')).toMatchObject({ code: 0 });
    await expectSameGate();
  });

  test("a backup that was made while the store's id was damaged is still the gate's own", async () => {
    const { config, runtime, run } = await startBackedUp(freshStore());
    await runtime.close();
    await damage(config, 'record', 'store-id', CUT_OFF);
    expect(await run('export', 'later.jsonl')).toMatchObject({ code: 2 });
    await run('remove-damaged', '--record', 'store-id');
    expect(await run('import', 'later.jsonl')).toMatchObject({ code: 0 });
  });

  test('a damaged reviewer is left out of a backup, and the commands say how to get them back', async () => {
    const { config, run, cwd, store } = await startBackedUp(freshStore());
    await damage(config, 'record', ADMIN, CUT_OFF);
    const named = expect.stringContaining(`remove-damaged --record ${ADMIN}`);
    expect(await run('export', 'later.jsonl')).toMatchObject({ code: 2, stderr: named });
    expect(readFileSync(join(cwd, 'later.jsonl'), 'utf8')).not.toContain(ADMIN);
    expect((await run('import', 'backup.jsonl')).stderr).toMatch(/damaged in this store.*\n.*:admin\n/);

    expect((await run('remove-damaged', '--record', ADMIN)).stdout).toContain(
      'human-gate reviewer add admin',
    );
    expect((await run('import', 'backup.jsonl')).stderr).toMatch(
      /on purpose.*\n.*:admin.*reviewer add admin/,
    );
    expect(JSON.parse((await run('import', 'backup.jsonl', '--output', 'json')).stdout)).toMatchObject({
      records: 0,
      recordsLeftOut: [ADMIN, 'inbox:reviewer:bo'].map((key) => ({ key, reason: 'removed' })),
    });
    expect(await listReviewers(store.records)).toEqual([]);
    expect(await run('reviewer', 'add', 'admin')).toMatchObject({ code: 0 });
  });

  test('a backup that holds a damaged record is imported without it', async () => {
    const { config, env } = freshStore();
    const cwd = scratchFolder();
    async function* items(): AsyncGenerator<Saved> {
      yield { type: 'record', key: ADMIN, value: '{"x' };
      yield { type: 'record', key: 'a-thread', value: 'kept' };
    }
    await writeBackup(join(cwd, 'backup.jsonl'), items());
    expect(await callCommand(['import', 'backup.jsonl'], { cwd, env })).toMatchObject({
      code: 0,
      stderr: expect.stringMatching(/damaged in the backup.*\n.*reviewer add admin/),
    });
    expect(await (await openStore(config)).records.list('')).toMatchObject([{ key: 'a-thread' }]);
  });

  test('an import into an emptied store names the newer reviewer that it keeps, and no counter', async () => {
    const { run, store, runtime } = await startBackedUp(freshStore());
    await store.records.put('slack:swept', '{"until":1}');
    await run('export', 'backup.jsonl', '--force');
    for (const { key } of await store.records.list('')) await store.records.delete(key);
    await restoreSharedValues(store.records, runtime.core.log);
    await store.records.put('slack:swept', '{"until":2}');
    const { reviewer } = await addReviewer(store.records, 'admin');

    const { stderr } = await run('import', 'backup.jsonl');
    expect(stderr).toMatch(/Kept .*\n.*:admin.*reviewer secret admin/);
    expect(stderr).not.toMatch(/slack:swept|[\da-f]{64}/);
    expect(await listReviewers(store.records)).toEqual([reviewer]);
  });
});
