import { expect, test } from 'vitest';
import { skipTime, startSlackGate } from '../../support/slack.ts';

const WITH_FILE = { body: 'See the file.', attachments: [{ filename: 'terms.txt', content: 'Terms' }] };

async function openWithFile(prepare: (started: Awaited<ReturnType<typeof startSlackGate>>) => unknown) {
  const started = await startSlackGate({ deliveryWindow: 1 });
  const { gate, slack } = started;
  prepare(started);
  const id = (await gate.open(WITH_FILE, 'all', '#outreach-review')).id!;
  const uploads = () => slack.calls('files.completeUploadExternal').length;

  /** Resolves once the gate has looked for that upload in the thread. */
  async function lookedFor(upload: number) {
    await expect.poll(uploads).toBe(upload);
    const isRead = ({ method }: { method: string }) => method === 'conversations.replies';
    const sinceUpload = () =>
      slack.calls().slice(slack.calls().indexOf(slack.calls('files.completeUploadExternal').at(-1)!));
    await expect.poll(() => sinceUpload().some(isRead)).toBe(true);
  }
  return { ...started, id, uploads, lookedFor };
}

test('the buttons wait until the file shows in the thread, even when its event is lost', async () => {
  const { slack, uploads, lookedFor } = await openWithFile((started) => started.slack.faults.holdShares());
  await lookedFor(1);
  expect(slack.messages({ button: 'Approve' })).toEqual([]);
  slack.faults.dropEvents();
  slack.faults.holdShares()();
  const card = await slack.waitForMessage({ button: 'Approve' });
  expect([card.replies.flatMap(({ files }) => files).length, uploads()]).toEqual([1, 1]);
});

test('a file that never shows is uploaded once more, and then the delivery fails with the cause', async () => {
  const { gate, slack, id, uploads, lookedFor } = await openWithFile((started) =>
    started.slack.faults.dropShares(2),
  );
  for (const upload of [1, 2]) {
    await lookedFor(upload);
    skipTime(60_000);
  }
  await expect(gate.wait(id)).rejects.toThrow(/terms.txt twice and never showed it/);
  expect([uploads(), slack.messages({ button: 'Approve' })]).toEqual([2, []]);
});

test("a file over the workspace's limit fails at once", async () => {
  const { gate, slack } = await startSlackGate({ deliveryWindow: '1h' }, { quirks: { maxFileBytes: 4 } });
  await expect(gate.humanGate(WITH_FILE, 'all', '#outreach-review')).rejects.toThrow('raise the limit');
  expect(slack.calls('files.getUploadURLExternal')).toHaveLength(1);
});

test('what an admin has forbidden is not retried', async () => {
  const { gate, slack } = await startSlackGate({ deliveryWindow: '1h' });
  const refusals = [
    ['chat.postMessage', 'app_access_restricted'],
    ['chat.postMessage', 'slack_connect_file_link_sharing_blocked'],
    ['files.completeUploadExternal', 'posting_to_channel_denied'],
    ['files.completeUploadExternal', 'slack_connect_blocked_file_type'],
  ] as const;
  for (const [method, code] of refusals) {
    slack.faults.fail(method, code);
    await expect(gate.humanGate(WITH_FILE, 'all', '#outreach-review')).rejects.toThrow(
      new RegExp(`admin.*${code}`),
    );
  }
});
