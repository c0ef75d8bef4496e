import { expect, test } from 'vitest';
import { askAbout, deny } from '../../src/agents/hook/ask.ts';
import { readToolUse } from '../../src/agents/hook/tool-use.ts';
import { ReviewerTimeoutError } from '../../src/index.ts';
import { deskChannel } from '../support/gate.ts';
import { startService } from '../support/service.ts';
import { denial, eventFor, RISKY } from './hook-call.ts';

const HOUR = 3_600_000;

test.each([
  ['an hour behind, and the deadline has not passed there', -HOUR, -HOUR, /nobody answered/],
  ['past the deadline, with replies unread', 0, HOUR, /before .* could be read/],
])("the hook goes by the service's clock when that is %s", async (_when, atOpening, atEnd, reason) => {
  const people = deskChannel({ catchUp: () => Promise.reject(new Error('down')) });
  const { runtime, client } = await startService({ channels: [people.channel] });
  runtime.core.now = () => Date.now() + atOpening;
  const time = new AbortController();
  const asking = { channel: 'desk:reviews', approvers: undefined, timeout: 300_000, signal: time.signal };
  const risk = { categories: ['file-deletion'], reasons: [] };
  const decision = askAbout(client(), readToolUse(eventFor(RISKY)), risk, asking).catch(deny);
  await people.next();

  runtime.core.now = () => Date.now() + atEnd;
  time.abort(new ReviewerTimeoutError('Nobody answered.'));
  expect({ hookEventName: 'PreToolUse', ...(await decision) }).toEqual(denial(reason));
});
