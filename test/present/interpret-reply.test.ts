import { expect, test } from 'vitest';
import { interpretReply, type ReplyContext } from '../../src/present/index.ts';

const read = (text: string, context?: ReplyContext) => interpretReply({ needsReason: false }, text, context);
const readBlocked = (text: string, context?: ReplyContext) =>
  interpretReply({ needsReason: true }, text, context);
const minor = (text: string) => ({ comments: [{ severity: 'minor', text }], reply: text });

test.each([
  ['Approved, thanks!', 'answer', { verdict: 'approve' }],
  ['reject: wrong price', 'answer', { verdict: 'reject', reason: 'wrong price' }],
  ['blocker: no source', 'answer', { comments: [{ severity: 'blocker', text: 'no source' }] }],
  ['resolved c1, c2', 'answer', { resolve: ['c1', 'c2'] }],
  ['waive c1: it is a draft', 'answer', { waive: { ids: ['c1'], reason: 'it is a draft' } }],
  ['approve if legal agrees', 'unclear', minor('approve if legal agrees')],
  ['Who is Sam?', 'remark', minor('Who is Sam?')],
  ['Thanks!', 'remark', undefined],
])('%j is read as %s', (text, kind, submission) => {
  expect(read(text).kind).toBe(kind);
  const keepsWords = submission && text !== 'Approved, thanks!';
  expect(read(text).submission).toEqual(keepsWords ? { ...submission, reply: text } : submission);
});

test.each(['ok', 'Yes, thanks', 'looks good', '👍', ':+1::skin-tone-3:', '✅', ':white_check_mark:'])(
  '%j may mean yes, and holds nothing',
  (text) => {
    expect(read(text)).toMatchObject({ kind: 'unclear', maybe: 'approve' });
    expect(read(text).submission).toEqual({ comments: [{ severity: 'minor', text, agrees: true }] });
  },
);

test.each(['no', 'Nope', 'stop', 'wait!', '👎', ':-1:', 'no, wrong price'])(
  '%j may mean no, and is a remark',
  (text) => {
    expect(read(text)).toMatchObject({ kind: 'unclear', maybe: 'reject' });
    expect(read(text).submission).toEqual(minor(text));
  },
);

test.each([
  'ok but make it 15%',
  'looks good except the date',
  '👍 after legal',
  'thanks, who is Sam?',
  'ok?',
])('%j is more than agreement, so it is a remark', (text) => {
  expect(read(text).submission).toEqual(minor(text));
});

test.each(['go ahead', 'Yes, send it', 'Akkoord', 'Vas-y'])(
  'in a shared room %j may answer a colleague, so its writer is asked',
  (text) => {
    expect(read(text).submission?.verdict).toBe('approve');
    expect(read(text, { shared: true })).toMatchObject({ kind: 'unclear', maybe: 'approve' });
    expect(read(text, { shared: true }).submission?.verdict).toBeUndefined();
  },
);

test.each([
  ['Looks good, go ahead', 'approve'],
  ['OK to send', 'approve'],
  ['lgtm!', 'approve'],
  ["Wait, don't send this", 'reject'],
])('in a shared room %j speaks of the draft, so it decides', (text, verdict) => {
  expect(read(text, { shared: true }).submission?.verdict).toBe(verdict);
});

test.each(['Thanks Ada!', 'thanks @ben', 'Merci beaucoup 🙏', 'Thanks for the quick turnaround'])(
  '%j is mere thanks',
  (text) => {
    expect(read(text).submission).toBeUndefined();
  },
);

test.each([
  'the check is flaky',
  'Legal said that it is fine',
  'the customer asked for this price or a lower one',
  'der Prüfer irrt sich hier',
  'le client a demandé ce montant',
  'ho verificato con il cliente',
  'el cliente pidió este precio',
  '法務の確認済みです',
])('%j is a reason for an override', (reason) => {
  expect(readBlocked(`override: ${reason}`).submission).toEqual({ verdict: 'approve', reason });
});

test('the first line that is not understood is given back', () => {
  expect(read('Hi,\nApproved.\nFor 15 March\nOr so').unplaced).toBe('For 15 March');
});

test('a file or a changed subject is a remark, even beside thanks or agreement', () => {
  expect(read('', { attachments: ['v2.docx'] }).submission).toEqual(minor('Attached, and not read: v2.docx'));
  expect(read('ok', { subject: 'HOLD' }).submission).toEqual(minor('ok\n\nIn the subject: HOLD'));
});

test.each([
  ['confirm c1', { confirms: ['c1'] }],
  ['Confirmed C1 and c2, thanks', { confirms: ['c1', 'c2'] }],
  ['approve despite c1, c2', { verdict: 'approve', confirms: ['c1', 'c2'] }],
  ['Hi,\r\nApprove despite c1.\r\n\r\nThanks', { verdict: 'approve', confirms: ['c1'] }],
  ['approve despite c1\noverride: flaky', { verdict: 'approve', confirms: ['c1'], reason: 'flaky' }],
])('%j confirms remarks', (text, submission) => {
  expect(readBlocked(text).submission).toEqual(submission);
});

test.each([
  'confirm c1?',
  'confirm c1, then ask legal',
  'approve despite c1?',
  'approve despite c1...',
  "don't\napprove despite c1",
  'approve despite c1, if legal agrees',
  'approve despite c1\noverride: no',
  'approve despite c1\noverride:',
])('%j confirms nothing', (text) => {
  expect(readBlocked(text)).toMatchObject({ kind: 'unclear' });
  expect(readBlocked(text).submission).toEqual(minor(text));
});

test('"override:" approves over a block with its reason, and does nothing else', () => {
  expect(readBlocked(' Override: the check is flaky').submission).toEqual({
    verdict: 'approve',
    reason: 'the check is flaky',
  });
  expect(read('override: the check is flaky')).toMatchObject({
    kind: 'unclear',
    submission: minor('override: the check is flaky'),
  });
});

test.each([
  'override:',
  'override: thanks',
  'override: only if Lee agrees',
  'override: is that allowed?',
  'override: rejected',
  'override: no',
  "override: don't send this",
  'Override: I would not do that',
  'override: wait for legal',
  'override: not a good idea',
  'override: I disagree',
  'override: :-1:',
  'override: why',
  'override:\nSam from Sales',
  'override: flaky\nblocker: the price is wrong',
  'override: flaky. Major: the price is wrong',
])('%j does not approve', (text) => {
  expect(readBlocked(text).submission?.verdict).toBeUndefined();
  expect(readBlocked(text).kind).not.toBe('remark');
});

test.each([{ attachments: ['v2.docx'] }, { subject: 'HOLD' }, { shortened: true }])(
  'with %j a yes is put back, and a no counts',
  (context) => {
    for (const meaning of [read('Approved', context), readBlocked('override: flaky', context)]) {
      expect(meaning).toMatchObject({ kind: 'unclear', message: expect.stringMatching(/approv/) });
      expect(meaning.submission?.verdict).toBeUndefined();
    }
    expect(read('reject: no', context).submission?.verdict).toBe('reject');
  },
);

test('a reason too long to store is cut with a word, so that the rejection still counts', () => {
  const { reason } = read(`reject: ${'no '.repeat(10_000)}`).submission!;
  expect(reason!.length).toBeLessThan(20_000);
  expect(reason).toMatch(/too long to keep\.\]$/);
});
