import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { apply, type Edit } from '../../src/gate/content/feedback/apply.ts';
import { abridgeRuns, describeChanges } from '../../src/gate/content/feedback/changes.ts';
import { deriveEdits } from '../../src/gate/content/feedback/derive.ts';
import { fields } from '../../src/gate/content/feedback/fields.ts';
import { readFields } from '../../src/gate/content/feedback/read-fields.ts';
import { splitText } from '../../src/gate/content/feedback/split-text.ts';
import { hashJson, type Json } from '../../src/gate/content/json.ts';

const seeded = { seed: 20261225, numRuns: 500 };
const feedbackFor = (content: Json, edits: Edit[]) => ({
  version: 1 as const,
  base: hashJson(content),
  edits,
});

const text = fc
  .array(
    fc.constantFrom(
      'word',
      'é',
      '40',
      ' ',
      ' ',
      '\n',
      '\n\n',
      '\r\n',
      '\r',
      '\t',
      '😀',
      '😁',
      '👩‍👩‍👧',
      '\0',
      '&',
      '.',
    ),
    { maxLength: 30 },
  )
  .map((pieces) => pieces.join(''));
const key = fc.constantFrom('to', 'body', 'a/b', '~', '', '0', '__proto__', 'constructor', 'toJSON');
const both = <T>(value: fc.Arbitrary<T>) => fc.tuple(value, value);

/** Two contents with the same keys. */
const pair = fc.letrec<{ pair: [Json, Json] }>((tie) => ({
  pair: fc.oneof(
    { maxDepth: 3 },
    both(text),
    text.map((same): [Json, Json] => [same, same]),
    both(fc.integer()),
    both(fc.boolean()),
    both(fc.array(text, { maxLength: 3 })),
    fc.constant<[Json, Json]>([null, null]),
    fc
      .uniqueArray(fc.tuple(key, tie('pair')), { selector: ([name]) => name, maxLength: 4 })
      .map(
        (entries) =>
          [0, 1].map((side) => Object.fromEntries(entries.map(([name, two]) => [name, two[side]]))) as [
            Json,
            Json,
          ],
      ),
  ),
})).pair;

describe('derive and apply', () => {
  test('applying what was derived gives the edited content, through JSON, and leaves the original alone', () => {
    fc.assert(
      fc.property(pair, ([a, b]) => {
        const before = JSON.stringify(a);
        const feedback = JSON.parse(JSON.stringify(feedbackFor(a, deriveEdits(a, b))));
        expect(JSON.stringify(apply(a, feedback))).toBe(JSON.stringify(b));
        expect(JSON.stringify(a)).toBe(before);
      }),
      seeded,
    );
  });

  test('the runs of a diff spell both texts', () => {
    fc.assert(
      fc.property(text, text, (a, b) => {
        const runs = describeChanges(a, b)[0]?.runs ?? [{ kind: 'same', text: a }];
        const without = (kind: string) =>
          runs
            .filter((run) => run.kind !== kind)
            .map((run) => run.text)
            .join('');
        expect([without('added'), without('removed')]).toEqual([a, b]);
      }),
      seeded,
    );
  });

  test('an abridged diff keeps every change', () => {
    const filler = 'same '.repeat(100);
    const [change] = describeChanges(`${filler}one ${filler}`, `${filler}two ${filler}`);
    expect(abridgeRuns(change!.runs, 5).map((run) => run.text)).toEqual(['…same ', 'one', 'two', ' same…']);
  });

  test('a round that adds or drops a key is compared field by field', () => {
    expect(describeChanges({ body: 'Hi', note: 'x' }, { body: 'Hi', cc: ['a'] })).toEqual([
      { path: '/cc', label: 'cc', runs: [{ kind: 'added', text: '["a"]' }] },
      { path: '/note', label: 'note', runs: [{ kind: 'removed', text: 'x' }] },
    ]);
  });

  test('unrelated long texts give one splice', () => {
    const [a, b] = ['a', 'b'].map((letter) =>
      Array.from({ length: 9000 }, (_, n) => `${letter}${n}`).join('\n'),
    ) as [string, string];
    expect(deriveEdits(a, b)).toEqual([{ op: 'splice', path: '', at: 0, was: a, now: b }]);
  });

  test("feedback on a file longer than a draft's limit applies", () => {
    const file = `one ${'x'.repeat(300_000)}`;
    expect(apply(file, feedbackFor(file, [{ op: 'splice', path: '', at: 0, was: 'one', now: 'two' }]))).toBe(
      file.replace('one', 'two'),
    );
  });

  test('a list that changes length is set whole', () => {
    expect(deriveEdits({ cc: ['a', 'b'] }, { cc: ['b'] })).toEqual([
      { op: 'set', path: '/cc', was: ['a', 'b'], now: ['b'] },
    ]);
  });

  const draft = { body: 'Hi 😀 Sam', cc: ['a'], nested: { n: 1 } };
  const splice = (at: number, was: string, now = 'x', path = '/body'): Edit => ({
    op: 'splice',
    path,
    at,
    was,
    now,
  });

  test('feedback for other content is stale, whatever the order of the keys', () => {
    const feedback = feedbackFor(draft, [splice(0, 'Hi')]);
    expect(() => apply({ ...draft, cc: [] }, feedback)).toThrow(
      expect.objectContaining({ code: 'feedback-stale' }),
    );
    expect(
      apply({ nested: draft.nested, cc: draft.cc, body: draft.body, gone: undefined }, feedback).body,
    ).toBe('x 😀 Sam');
  });

  test.each<[string, Edit[]]>([
    ['a wrong was', [splice(0, 'Ho')]],
    ['an offset past the end', [splice(99, '')]],
    ['an overlap', [splice(0, 'Hi'), splice(1, 'i ')]],
    ['two insertions at one place', [splice(0, ''), splice(0, '')]],
    ['a split surrogate pair', [splice(4, '')]],
    ['half a pair inserted', [splice(0, '', '\ud83d')]],
    ['an inherited property', [splice(0, '', 'x', '/constructor/name')]],
    ["a list's length", [{ op: 'set', path: '/cc/length', was: 1, now: 0 }]],
    ['a new key', [{ op: 'set', path: '/bcc', was: null, now: 'x' }]],
    [
      'a set above another edit',
      [{ op: 'set', path: '/cc', was: ['a'], now: [] }, splice(0, 'a', 'b', '/cc/0')],
    ],
  ])('%s is a conflict', (_name, edits) => {
    expect(() => apply(draft, feedbackFor(draft, edits))).toThrow(
      expect.objectContaining({ code: 'feedback-conflict' }),
    );
  });

  test.each([
    {},
    'text',
    { version: 2, base: '', edits: [] },
    { version: 1, base: '', edits: [{ op: 'move' }] },
  ])('malformed feedback %j is an invalid request', (feedback) =>
    expect(() => apply(draft, feedback as never)).toThrow(
      expect.objectContaining({ code: 'invalid-request' }),
    ),
  );
});

describe('forms', () => {
  const habit = fc.constantFrom<(value: string) => string | null>(
    (value) => value,
    (value) => value.trim(),
    (value) => value.replace(/\r\n?|\n/g, '\r\n').replaceAll('\0', '\ufffd'),
    () => null,
  );

  test('what a form does to untouched text is no edit', () => {
    fc.assert(
      fc.property(pair, habit, fc.constantFrom(12, Infinity), ([content], returned, maxLength) => {
        const values = Object.fromEntries(
          fields(content, { maxLength }).map(({ id, value }) => [id, returned(value)]),
        );
        expect(readFields(content, values, { maxLength }).content).toBe(content);
      }),
      seeded,
    );
  });

  test('what was typed is what is stored', () => {
    const plain = (value: string) => value.replace(/\r\n?/g, '\n').replaceAll('\0', '\ufffd').trim();
    const line = text.map((value) => value.replace(/\r(?!\n)/g, ''));
    fc.assert(
      fc.property(line, line, (original, typed) => {
        expect(plain(readFields(original, { f0: typed }).content as string)).toBe(plain(typed));
      }),
      seeded,
    );
  });

  test('pieces of long text join to the text, and none splits a character', () => {
    fc.assert(
      fc.property(text, fc.integer({ min: 2, max: 20 }), (value, max) => {
        const pieces = splitText(value, max);
        expect(pieces.join('')).toBe(value);
        expect(pieces.every((piece) => piece.length <= max && piece.isWellFormed())).toBe(true);
      }),
      seeded,
    );
  });

  test('editing the first line of a long draft keeps its tail, its line ends and its outer white space', () => {
    const body = `  Dear Sam,\r\n\r\n${'A paragraph.\r\nMixed.\n\n'.repeat(400)}The end.\n`;
    const [first] = fields({ body }, { maxLength: 3000 });
    const typed = first!.value.replace('Sam', 'Kim').replaceAll('\r\n', '\n').trim();
    expect(readFields({ body }, { f0: typed }, { maxLength: 3000 }).content).toEqual({
      body: body.replace('Sam', 'Kim'),
    });
  });

  test('numbers, booleans and lists keep their type, and a locked field ignores what comes back', () => {
    const content = { to: 'a@example.com', amount: 40, urgent: true, cc: ['b@example.com'], note: 'x' };
    const values = { f0: 'evil@example.com', f1: ' 0 ', f2: 'False', f3: '', f4: '' };
    expect(readFields(content, values, { locked: ['/to'] }).content).toEqual({
      ...content,
      amount: 0,
      urgent: false,
      cc: [],
      note: '',
    });
    expect(Object.keys(readFields(content, { f1: '1,5', f2: 'maybe' }).problems!)).toEqual(['f1', 'f2']);
  });
});
