import { expect, onTestFinished, test } from 'vitest';
import { createRunner } from '../../../queue/jobs/run-work.ts';
import { openRuntime } from '../../../src/app/runtime.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { DRAFT, startSlack } from '../../support/slack.ts';

test('a worker that stalls past its lock leaves no second card with live buttons', async () => {
  const { slack, config } = await startSlack();
  const runtime = await openRuntime({ config: { ...config, dataDir: scratchFolder() }, listens: false });
  onTestFinished(() => runtime.close());
  const reviews = runtime.reviewsFor({});
  const { id } = await reviews.open({
    content: DRAFT,
    level: 'all',
    channel: '#outreach-review',
    options: {},
  });
  const deliver = () => createRunner(runtime.core, undefined)(id, 'deliver_0');

  const post = slack.faults.hold('chat.postMessage');
  const stalled = deliver();
  await post.reached;
  await deliver();
  slack.faults.fail('chat.delete', 503);
  post.release();
  await stalled;
  await reviews.withdraw(id);
  await deliver();

  expect(slack.calls('chat.postMessage')).toHaveLength(2);
  expect(slack.messages().map(({ buttons }) => buttons)).toEqual([[]]);
});
