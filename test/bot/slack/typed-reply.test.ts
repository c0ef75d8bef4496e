import { expect, test } from 'vitest';
import { meaningOf, Reply } from '../../../src/bot/slack/typed-reply.ts';

test.each([
  [{ subtype: 'file_share', files: [{ name: 'prices.pdf' }] }, 'prices.pdf'],
  [{ subtype: 'file_share', text: 'thanks', files: [{ name: 'prices.pdf' }] }, 'prices.pdf'],
  [{ text: '', attachments: [{ is_share: true }] }, 'a forwarded message'],
  [{ subtype: 'me_message', text: 'has doubts' }, 'has doubts'],
])('%j is a remark', (message, words) => {
  const { submission } = meaningOf(Reply.parse({ user: 'U1', ts: '1.0', ...message }), 'UBOT');
  expect(submission?.comments).toEqual([{ severity: 'minor', text: expect.stringContaining(words) }]);
});
