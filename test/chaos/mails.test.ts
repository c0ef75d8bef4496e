import { expect, test } from 'vitest';
import { mailPlanOf, mailsFor } from '../../chaos/cast/mail-plan.ts';
import { checkMails } from '../../chaos/check/check.ts';
import type { Act, MailRecord, MailReview } from '../../chaos/check/record.ts';

const [SAM, KAI] = ['sam@buyer.example', 'kai@buyer.example'];
const [DRAFT, EDITED] = ['We offer 40% off.', 'We offer 15% off.'];
const CONTENT = { subject: 'Quote 1', to: SAM, bcc: KAI, text: `${EDITED}\n` };
const REFUSAL = { code: 550, text: '550 The same message', id: undefined };
const APPROVAL: Act = {
  person: 'ana',
  personId: 'U-ana',
  stage: 0,
  via: 'form',
  verdict: 'approved',
  saw: DRAFT,
  meant: EDITED,
  at: 1,
  answer: 'unknown',
};

const ended = (status: string, id = 'r1'): MailReview => ({ id, status, deadline: '2030-01-01T12:00:00Z' });
const rejected = { ...ended('rejected'), result: { approved: false, content: CONTENT } };
const approved = (action?: string): MailReview => ({
  ...ended('approved'),
  result: { approved: true, content: CONTENT },
  ...(action && { action: { status: action } }),
});
const copy = (...to: string[]) => ({ to, text: `${EDITED}\n` });

/** Ana edits and approves, and Kai gets the mail on a second attempt. */
const SOUND: MailRecord = {
  subject: 'Quote 1',
  recipients: [SAM, KAI],
  replies: [{ code: 250, text: '250 Queued as r1', id: 'r1' }],
  acts: [APPROVAL],
  reviews: [approved('done')],
  copies: [copy(SAM), copy(KAI)],
};

const found = (changes: Partial<MailRecord>) =>
  [...new Set(checkMails([{ ...SOUND, ...changes }]).map(({ rule, detail }) => `${rule}: ${detail}`))].join(
    '\n',
  );

test.each<[string, Partial<MailRecord>]>([
  ['sent to each recipient in turn', {}],
  ['submitted twice', { replies: [...SOUND.replies, ...SOUND.replies] }],
  ['unknown that arrived', { reviews: [approved('unknown')] }],
  ['unknown that did not arrive', { reviews: [approved('unknown')], copies: [] }],
  [
    'failed for one, and refused later',
    { reviews: [approved('failed')], copies: [copy(SAM)], replies: [REFUSAL] },
  ],
  ['rejected, and refused later', { reviews: [rejected], copies: [], replies: [...SOUND.replies, REFUSAL] }],
  ['timed out', { reviews: [ended('reviewer-timeout')], copies: [], acts: [] }],
  [
    'reviewed anew after it reached nobody',
    { reviews: [ended('channel-unreachable', 'r0'), approved('done')] },
  ],
])('a mail passes: %s', (_what, changes) => {
  expect(found(changes)).toBe('');
});

test.each<[string, Partial<MailRecord>, RegExp]>([
  ['a retry to everyone', { copies: [copy(SAM), copy(SAM, KAI)] }, /^no-mail-twice: sam\S+ got it 2 times$/],
  ['a rejected mail', { reviews: [rejected] }, /^no-mail-unapproved: .*no review of it is approved$/],
  [
    'a mail without a review',
    { reviews: [], replies: [] },
    /^no-mail-unapproved: .*no review of it is approved$/,
  ],
  [
    'the unedited draft',
    { copies: [{ to: [SAM, KAI], text: DRAFT }] },
    /^no-mail-unapproved: .*another text.*$/,
  ],
  ['an approval that nobody gave', { acts: [] }, /^no-mail-unapproved: .*no reviewer approved$/],
  ['an approval of another text', { acts: [{ ...APPROVAL, meant: DRAFT }] }, /no reviewer approved$/],
  [
    'a rejection taken for an approval',
    { acts: [{ ...APPROVAL, verdict: 'rejected' }] },
    /no reviewer approved$/,
  ],
  [
    'one more recipient',
    { copies: [copy(SAM, KAI, 'eve@buyer.example')] },
    /^no-mail-unapproved: it went to eve.*$/,
  ],
  ['a 250 without a review', { reviews: [], copies: [] }, /^no-mail-lost: .*no such review$/],
  ['a 550 without a cause', { replies: [REFUSAL] }, /^no-mail-lost: .*550.*$/],
  [
    'two reviews',
    { reviews: [approved('done'), ended('reviewer-timeout', 'r2')] },
    /^no-mail-lost: it has 2 reviews$/,
  ],
  ['a review left pending', { reviews: [ended('pending')], copies: [] }, /^no-mail-lost: .*never ended$/],
  ['a mail never tried', { reviews: [approved()], copies: [] }, /^no-mail-lost: .*never came to a result$/],
  ['a mail left claimed', { reviews: [approved('claimed')] }, /^no-mail-lost: .*never came to a result$/],
  ['done without a copy for one', { copies: [copy(SAM)] }, /^no-mail-lost: .*but kai\S+ never got it$/],
])('the checker finds %s', (_what, changes, words) => {
  expect(found(changes)).toMatch(words);
});

test('a run has a mail for every ten reviews, and at least a dozen', () => {
  expect([1, 60, 2000].map(mailsFor)).toEqual([12, 12, 200]);
});

test('a seed decides the mails, and the first dozen try every hardship', () => {
  expect(mailPlanOf(7, 3)).toEqual(mailPlanOf(7, 3));
  expect(mailPlanOf(7, 3)).not.toEqual(mailPlanOf(8, 3));
  const dozen = Array.from({ length: 12 }, (_, index) => mailPlanOf(7, index + 1));
  expect(new Set(dozen.flatMap(({ hardship }) => hardship ?? [])).size).toBe(5);
  expect(new Set(dozen.map(({ letter }) => letter.subject)).size).toBe(12);
});
