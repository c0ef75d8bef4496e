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

const submissionOf = (text: string) => meaningOf({ user: 'U1', ts: '1.0', text }, 'UBOT').submission;

test.each([
  [':-1:', '👎'],
  [':-1::skin-tone-4: the price :our_logo:', '👎🏽 the price :our_logo:'],
  ['is 1:100:2 the ratio?', 'is 1:100:2 the ratio?'],
])('the remark %s is kept as %s', (sent, kept) => {
  expect(submissionOf(sent)).toMatchObject({ reply: kept, comments: [{ text: kept }] });
});

test.each([':smile:', ':+1::skin-tone-2:', ':heavy_check_mark:'])(
  '%s may stand beside an approval',
  (emoji) => {
    expect(submissionOf(`approved ${emoji}`)?.verdict).toBe('approve');
  },
);
