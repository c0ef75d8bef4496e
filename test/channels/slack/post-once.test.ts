import { expect, onTestFinished, test } from 'vitest';
import { createRunner } from '../../../queue/jobs/run-work.ts';
import { openRuntime } from '../../../src/app/runtime.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { DRAFT, skipTime, startSlack } from '../../support/slack.ts';

/** Two workers on one review, whose jobs the test runs by hand. */
async function startWorkers() {
  const { slack, config } = await startSlack();
  const dataDir = scratchFolder();
  const start = async () => {
    const runtime = await openRuntime({ config: { ...config, dataDir }, listens: false });
    onTestFinished(() => runtime.close());
    return { ...runtime, work: () => createRunner(runtime.core, undefined)(id, 'deliver_0') };
  };
  const [slow, other] = [await start(), await start()];
  const reviews = other.reviewsFor({});
  const { id } = await reviews.open({
    content: DRAFT,
    level: 'all',
    channel: '#outreach-review',
    options: {},
  });

  /** The slow worker dies with its call on the way. The function that is returned lets the call reach Slack. */
  async function dieDuring(method: string) {
    const call = slack.faults.hold(method);
    const dying = slow.work().catch(() => {});
    await call.reached;
    await slow.core.store.close();
    return async () => {
      call.release();
      await dying;
    };
  }

  /** As the queue would, for as long as the job asks to be run again. */
  async function finish(again: number | undefined) {
    for (let runs = 0; again !== undefined && runs < 5; runs++) {
      skipTime(again - Date.now() + 1);
      again = await other.work();
    }
    expect(again).toBeUndefined();
  }

  const buttons = () => slack.messages().map((message) => message.buttons.length > 0);
  return { slack, id, slow, other, dieDuring, finish, buttons, withdraw: () => reviews.withdraw(id) };
}

test('a worker that stalls past its lock deletes the second card that it posted', async () => {
  const { slack, slow, other, buttons } = await startWorkers();
  const post = slack.faults.hold('chat.postMessage');
  const stalled = slow.work();
  await post.reached;
  await other.work();
  slack.faults.fail('chat.delete', 503);
  post.release();
  await stalled;

  expect(slack.calls('chat.postMessage')).toHaveLength(2);
  expect(buttons()).toEqual([true]);
});

test('a second card whose worker died is deleted when the review ends', async () => {
  const { other, dieDuring, finish, buttons, withdraw } = await startWorkers();
  const land = await dieDuring('chat.postMessage');
  await other.work();
  await land();
  expect(buttons()).toEqual([true, true]);

  await withdraw();
  await finish(await other.work());
  expect(buttons()).toEqual([false]);
});

test.each([
  ['a second card', true],
  ['the only card', false],
])(
  '%s, landing from a dead worker after the review has ended, keeps no buttons',
  async (_card, delivered) => {
    const { other, dieDuring, finish, buttons, withdraw } = await startWorkers();
    const land = await dieDuring('chat.postMessage');
    if (delivered) await other.work();
    await withdraw();
    const again = await other.work();
    await land();
    expect(buttons()).toContain(true);

    await finish(again);
    expect(buttons()).toEqual([false]);
  },
);

test('an update that lands from a dead worker after the last one does not bring the buttons back', async () => {
  const { id, other, dieDuring, finish, buttons, withdraw } = await startWorkers();
  await other.work();
  const view = (await other.desk.view({ id, delivery: 0 }))!;
  await other.desk.submit(view, {
    id: 'remark',
    person: { id: 'U0ANA', name: 'Ana', channel: 'slack', standing: 'member' },
    seen: view.seen,
    comments: [{ severity: 'nit', text: 'A comma is missing' }],
  });
  const land = await dieDuring('chat.update');
  await withdraw();
  const again = await other.work();
  await land();
  expect(buttons()).toEqual([true]);

  await finish(again);
  expect(buttons()).toEqual([false]);
});
