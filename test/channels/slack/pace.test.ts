import { expect, test } from 'vitest';
import { createPace } from '../../../src/channels/slack/pace.ts';

test('after a short burst a channel has to wait, and other channels do not', async () => {
  const pace = createPace(1 / 3600, new AbortController().signal);
  for (const _post of [1, 2, 3]) await pace('C1', 0);
  const fault = await pace('C1', 1000).catch((error) => error);
  expect(fault.permanent).toBe(false);
  expect(fault.retryAfter).toBeGreaterThan(3_000_000);
  await expect(pace('C2', 0)).resolves.toBeUndefined();
});
