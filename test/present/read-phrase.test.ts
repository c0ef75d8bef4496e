import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readPhrase } from '../../src/present/phrases/read-phrase.ts';

const APPROVALS = [
  'approve',
  'Approved!',
  'lgtm',
  'LGTM 👍🏽',
  'Approved, thanks!',
  'approved thanks',
  ' APPROVED.\r\n',
  '*approve*',
  '`approve`',
  'I approve this.',
  'Yes, approved - go ahead',
  'Looks good to me :+1::skin-tone-3:',
  'It’s approved :)',
  'Hi all,\n\nLooks great. Approved as is.\n\nThanks and regards',
  'Freigegeben, danke',
  'Godkänd, tack',
  'godkjent',
  'Godkendt. Mvh',
  'Hallo Frau Berger,\nhiermit freigegeben.',
  'Approuve\u0301, merci',
];

test.each(APPROVALS)('%j approves', (text) => {
  expect(readPhrase(text)).toEqual({ kind: 'approve' });
});

test.each([
  'Approve?',
  'approve？',
  "don't approve it before Monday",
  'approve if legal agrees',
  'Approved...',
  'Approved…',
  '~approve~',
  '> approve',
  '"approved"',
  'approved 🙄',
  'approved :x:',
  'please approve',
  '<@U024BE7LH> approve',
  'Will approve',
  'approved by legal',
  'Approved. Not.',
  'Approved, but make it 15%',
  'Approved\n\nPS: only the first paragraph',
  'unapproved',
  'dis-approved',
  'approve\u202e',
  "I can't approve this yet",
  'Not approved yet',
  'not approved, yet',
  'Reject?',
  'reject...',
  'reject 🤔?',
  'reject :thinking_face:?',
  'reject:thinking_face:',
  'reject: 🤔?',
  'Rejected 👎?',
  'reject :wink:',
  'Sam wrote:\nDo not send',
  'In the quoted text:\nReject',
  'Go ahead. Do not send.',
  'Reject, or approve?',
  'reject if the price is still 40',
  'Rejected, unless legal agrees',
  'Rejected by legal last time',
  'The reject button is odd',
  'Reject\nApprove',
  'looks good',
  'go ahead and approve',
  'Please change 40 to 15',
  'The date should be Friday',
  'Do not send this before Monday',
  'waive c2',
  'waive c2: ',
  'waive c2, or not?',
  'resolved c2?',
  'resolved c2, if the source holds',
  'Not a blocker: the tone is stiff',
  'Blocker: none',
])('%j decides nothing and is kept whole', (text) => {
  expect(readPhrase(text)).toEqual({ kind: 'unclear', text: text.trim() });
});

test.each(['', 'thanks!', 'ok', 'yes', 'no', '👍', 'Who wrote this?', 'lunch at 12?', 'a major customer'])(
  '%j is chatter',
  (text) => {
    expect(readPhrase(text)).toEqual({ kind: 'chatter', text });
  },
);

test.each([
  ['reject', undefined],
  ['Not approved.', undefined],
  ['Rejected, thanks', undefined],
  ['reject: wrong price', 'wrong price'],
  ['*Reject:* wrong price', 'wrong price'],
  ['Reject – wrong price', 'wrong price'],
  ['reject - wrong price', 'wrong price'],
  ['Rejected 👎 wrong price', 'wrong price'],
  ['Rejected :-1: wrong price', 'wrong price'],
  ['Rejected :thumbsdown::skin-tone-2: wrong price', 'wrong price'],
  ['reject :x:', undefined],
  ['reject :( too long', 'too long'],
  ['reject:wrong price', 'wrong price'],
  ['Wait, don’t send this', undefined],
  ['Do not send. It says :tada: at 10:30', 'It says :tada: at 10:30'],
  ['Wrong price. Do not send.', 'Wrong price. Do not send.'],
  ['Nicht senden, weil der Preis falsch ist', 'weil der Preis falsch ist'],
  ['却下です。価格が違います。', '価格が違います。'],
  ['Reject: why 40%?', 'why 40%?'],
  ['Sorry, I do not approve because it is too long', 'because it is too long'],
  ['Hi,\n\nRejected.\nWrong customer.\nblocker: no source\n\nThanks', 'Wrong customer.\nblocker: no source'],
])('%j rejects, with its reason', (text, reason) => {
  expect(readPhrase(text)).toEqual({ kind: 'reject', reason });
});

test('each marked line is a comment, and unmarked words are kept too', () => {
  const text =
    'Hi,\nApproved apart from these.\n- Blocker: no source\n  for this\n*nit:* a comma. [major] tone';
  expect(readPhrase(text)).toEqual({
    kind: 'comment',
    comments: [
      { severity: 'minor', text: 'Approved apart from these.' },
      { severity: 'blocker', text: 'no source\n  for this' },
      { severity: 'nit', text: 'a comma.' },
      { severity: 'major', text: 'tone' },
    ],
  });
});

test.each([
  ['resolved c2', { kind: 'resolve', ids: ['c2'] }],
  ['Resolve C1, c2 and c10. Thanks!', { kind: 'resolve', ids: ['c1', 'c2', 'c10'] }],
  ['c3 is resolved', { kind: 'resolve', ids: ['c3'] }],
  ['waive c2: legal agreed', { kind: 'waive', ids: ['c2'], reason: 'legal agreed' }],
  ['Waived c1, c2 because it is a draft', { kind: 'waive', ids: ['c1', 'c2'], reason: 'it is a draft' }],
])('%j settles objections', (text, phrase) => {
  expect(readPhrase(text)).toEqual(phrase);
});

test('one word of doubt anywhere undoes an approval', () => {
  const doubt = fc.constantFrom('not', 'if', 'but', 'no', 'later', '?', 'except', 'nicht', '15', '不', '👎');
  fc.assert(
    fc.property(fc.constantFrom(...APPROVALS), doubt, fc.nat(), (approval, word, place) => {
      const words = approval.split(' ');
      words.splice(place % (words.length + 1), 0, word);
      expect(readPhrase(words.join(' ')).kind).not.toBe('approve');
    }),
    { seed: 4, numRuns: 1000 },
  );
});

test('a blocker on a line of its own survives whatever stands round it', () => {
  const line = fc.oneof(fc.string(), fc.constantFrom('approve', 'resolved c1', 'waive c1: fine', 'nit: x'));
  fc.assert(
    fc.property(line, line, (before, after) => {
      expect(readPhrase(`${before}\nblocker: no source\n${after}`)).toMatchObject({
        comments: expect.arrayContaining([
          { severity: 'blocker', text: expect.stringContaining('no source') },
        ]),
      });
    }),
    { seed: 4, numRuns: 500 },
  );
});

test.each([' ', 'approved ', 'ok ', 'danke\n', ':a', 'ので', '👍', '. ', '\n', '*', 'c1 ', '-'])(
  'a flood of %j is read to its end',
  (piece) => {
    expect(readPhrase(`approve ${piece.repeat(50_000)} if`).kind).toBe('unclear');
  },
);

test.each([':-:', '🤔', '? '])('a rejection whose reason is a flood of %j is read to its end', (piece) => {
  expect(readPhrase(`reject: x ${piece.repeat(50_000)}`).kind).toBe('reject');
  expect(readPhrase(`reject: ${piece.repeat(50_000)}?`).kind).toBe('unclear');
});
