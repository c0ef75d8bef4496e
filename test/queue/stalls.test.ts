import { expect, onTestFinished, test } from 'vitest';
import { openRuntime } from '../../src/app/runtime.ts';
import { createRunner } from '../../src/gate/delivery/run-work.ts';
import { DeliveryFault } from '../../src/index.ts';
import { deskChannel } from '../support/gate.ts';
import { scratchFolder } from '../support/scratch.ts';

test('a stalled worker’s failure does not undo a delivery that another has made', async () => {
  let attempts = 0;
  const { channel, presented } = deskChannel({
    async present() {
      if (++attempts > 1) return;
      await deliver();
      throw new DeliveryFault('Gone.', { permanent: true });
    },
  });
  const runtime = await openRuntime({ config: { channels: [channel], dataDir: scratchFolder() } });
  onTestFinished(() => runtime.close());
  const { id } = await runtime
    .reviewsFor({})
    .open({ content: 'Draft', level: 'all', channel: 'desk:a', options: {} });
  const deliver = () => createRunner(runtime.core, undefined)(id, 'deliver_0');

  await deliver();
  expect([attempts, presented.length]).toEqual([2, 1]);
  expect(await runtime.desk.view({ id, delivery: 0 })).toMatchObject({ open: true });
});
