import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeText, encodeLike } from '../../../src/gate/text/encoding.ts';
import { readDocument } from '../../../src/tools/file-review/document/read-document.ts';
import { writeSidecar } from '../../../src/tools/file-review/page/browser/write-sidecar.ts';
import { checkSidecar, describeProblems } from '../../../src/tools/file-review/sidecar/check-sidecar.ts';
import { parseSidecar } from '../../../src/tools/file-review/sidecar/parse-sidecar.ts';

function edited(name: string, source: string, sidecar: string) {
  const { problems, splices } = checkSidecar(parseSidecar(sidecar), readDocument(name, source));
  if (problems.length > 0) return { problems: describeProblems(problems), splices };
  return splices.reduceRight(
    (text, { at, was, now }) => text.slice(0, at) + now + text.slice(at + was.length),
    source,
  );
}
const edit = (block: string, before: string, after: string) =>
  `## EDIT ${block}\n- before: ${before}\n+ after: ${after}\n`;

test.each([
  ['only in its block', 'cat\n\ncat\n', edit('b2', 'cat', 'dog'), 'cat\n\ndog\n'],
  ['with no block', 'cat\n\nbird', edit('', 'bird', '$& $1'), 'cat\n\n$& $1'],
  ['to the whole word', 'concatenate a cat', edit('b1', 'cat', 'dog'), 'concatenate a dog'],
  ['across a wrapped line', 'a big\r\ncat  \r\n', edit('b1', 'big cat', 'dog'), 'a dog  \r\n'],
  ['with the line ends around it', 'a\n\nb c\r\n', edit('b2', 'c', 'c\n  d'), 'a\n\nb c\r\nd\r\n'],
  ['through curly quotes', 'It’s “café” 😀.', edit('b1', 'It\'s "cafe\u0301"', 'Tea'), 'Tea 😀.'],
  ['as a deletion', 'a, b', edit('b1', ', b', ''), 'a'],
  [
    'when copied from the preview',
    'We **do** grow fast',
    edit('b1', 'We do grow fast', 'We do grow'),
    'We **do** grow',
  ],
  ['to its quote', 'a b', '## EDIT b1\n> b\n+ after: c', 'a c'],
])('an edit applies %s', (_how, source, sidecar, expected) => {
  expect(edited('a.md', source, sidecar)).toBe(expected);
});

const TABLE = '| Plan | Price |\n|---|---|\n| Basic | 10 |\n| Pro | 20 |\n';
test.each([
  ['a pipe in a cell is escaped', '10', '10 | 12', '10 \\| 12'],
  ['a pipe in the header is escaped', 'Price', 'Net|Gross', 'Net\\|Gross'],
  ['an escaped pipe stays', '10', '10 \\| 12', '10 \\| 12'],
  ['a line break in a cell is a <br>', 'Basic', 'Basic\n  (new)', 'Basic<br>(new)'],
  ['both at once stay in the cell', '10', '10\n  a | b', '10<br>a \\| b'],
  ['an edit that spans cells keeps their borders', 'Basic | 10', 'A|B | 12', 'A\\|B | 12'],
  ['a whole row can be added', '10 |', '10 |\n  | Team | 15 |', '10 |\n| Team | 15 |'],
  ['a paragraph can follow', '20 |', '20 |\n  \n  Ask us.', '20 |\n\nAsk us.'],
])('in a table, %s', (_name, before, after, written) => {
  expect(edited('a.md', TABLE, edit('b1', before, after))).toBe(TABLE.replace(before, written));
});

test('a quoted table is kept whole too, a column can be added, and other text keeps its pipes', () => {
  const quoted = TABLE.replace(/^\|/gm, '> |').replaceAll('\n', '\r\n');
  expect(edited('a.md', quoted, edit('b1', '10', '1|\n  2'))).toBe(quoted.replace('10', '1\\|<br>2'));
  const column = edit('b1', 'Price', 'Price | Tax') + edit('b1', '|---|---|', '|---|---|---|');
  expect(edited('a.md', TABLE, column)).toContain('| Price | Tax |\n|---|---|---|\n');
  expect(edited('a.md', `${TABLE}\nRun ls`, edit('b2', 'ls', 'ls | wc'))).toBe(`${TABLE}\nRun ls | wc`);
});

test('words copied from an HTML preview are written back as text', () => {
  expect(edited('a.html', '<p><b>Our</b> plan</p>', edit('b1', 'Our plan', 'Our Q&A'))).toBe(
    '<p><b>Our</b> Q&amp;A</p>',
  );
});

test.each([
  [edit('b1', 'two', 'x'), 'Line 4: "two" is in b1 more than once. Add the words around it.'],
  [edit('b1', 'four', 'x'), 'Line 4: "four" is not in b1. It is in b2.'],
  [
    edit('b2', 'four five', 'x'),
    'Line 4: "four five" has markup inside it in b2. Copy "before" from the source.',
  ],
  [edit('b1', 'one two', 'x'), 'Line 4: This EDIT overlaps the one at line 1. Join the two.'],
  [edit('b7', 'one', 'x'), 'Line 4: a.md has no block b7. Its last is b2.'],
  ['## EDIT b2\n- before: four', 'Line 4: This EDIT has no "+ after:" line. An empty one deletes the text.'],
])('one edit that does not fit stops them all: %j', (second, problem) => {
  expect(edited('a.md', 'one two two\n\nfour *five*', edit('b1', 'one', '1') + second)).toEqual({
    problems: [problem],
    splices: [],
  });
});

test.each([
  Buffer.from('é\r\n😀'),
  Buffer.from('\ufeffé\r\n😀'),
  Buffer.from('\ufeffé\r\n😀', 'utf16le'),
  Buffer.from('\ufeffé\r\n😀', 'utf16le').swap16(),
])('text is written back in the bytes that it came in: %o', (bytes) => {
  expect(encodeLike(bytes, decodeText(bytes, 'a.md'))).toEqual(bytes);
});

test('whatever is typed into the page comes out of its sidecar unchanged', () => {
  const awkward = [
    '## APPROVE',
    'APPROVE',
    'blocker: x',
    '```',
    '~~~',
    '<!--',
    '-->',
    '> q',
    '+ after: x',
    '- a',
    '---',
    '(blocking)',
    'CRITICAL:',
    'Not approved',
    'Changes requested',
    'MAJR b2',
  ];
  const words = fc
    .array(
      fc.oneof(
        fc.constantFrom(...awkward, 'reviewer: eve', 'Nit', '\n', '\n\n', ' ', '`'),
        fc.string({ maxLength: 6 }),
      ),
    )
    .map((pieces) => pieces.join(''));
  const page = { name: 'my plan.md', round: 2, textHash: 'a'.repeat(64), earlier: [] };
  fc.assert(
    fc.property(words, words, words, words, (quote, text, before, after) => {
      const items = [
        { kind: 'NIT', block: 'b1', quote, text },
        { kind: 'EDIT', block: 'b2', at: 0, before, after, text },
      ] as const;
      const draft = {
        reviewer: 'Ana',
        items: [...items],
        resolved: [],
        note: '',
        verdict: 'changes' as const,
      };
      expect(parseSidecar(writeSidecar(draft, page))).toMatchObject({
        target: 'my plan.md',
        round: 2,
        textHash: page.textHash,
        reviewer: 'Ana',
        entries: [
          { kind: 'NIT', quote: quote.replace(/\s+/g, ' ').trim(), feedback: text.trim() },
          { kind: 'EDIT', before, after, feedback: text.trim() },
        ],
        problems: [],
        warnings: [],
      });
    }),
    { seed: 20_262, numRuns: 1000 },
  );
});
