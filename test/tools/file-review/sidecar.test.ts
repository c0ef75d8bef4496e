import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { toBatch } from '../../../src/tools/file-review/sidecar/batch.ts';
import { parseSidecar } from '../../../src/tools/file-review/sidecar/parse-sidecar.ts';
import fc from 'fast-check';

const EXAMPLE = readFileSync('examples/file-review/offer.review.md', 'utf8');
const batchOf = (text: string) => toBatch(parseSidecar(text), 'offer.md', 1);
const problemLines = (text: string) => parseSidecar(text).problems.map(({ line }) => line);

describe('batch.v1', () => {
  const schema = z.fromJSONSchema(JSON.parse(readFileSync('schemas/batch.v1.json', 'utf8')));

  test('the example sidecar gives the documented batch', () => {
    expect(batchOf(EXAMPLE)).toEqual({
      schema: 'batch.v1',
      target: 'offer.md',
      round: 1,
      reviewer: 'ana',
      approved: false,
      blocking_open: 1,
      counts: { BLOCKER: 1, EDIT: 1 },
      overall_note: 'The rest reads well.',
      items: [
        {
          id: 'f1',
          kind: 'comment',
          severity: 'BLOCKER',
          block: 'b2',
          quote: 'Every customer doubles their revenue.',
          feedback: 'We cannot show this. Give a source or drop it.',
        },
        {
          id: 'f2',
          kind: 'edit',
          severity: 'MINOR',
          block: 'b3',
          quote: '',
          feedback: '',
          before: 'at your earliest convenience',
          after: 'this week',
        },
      ],
    });
  });

  test('every kind of entry fits the schema, which allows no other property', () => {
    const batch = batchOf(
      `${EXAMPLE}\n## REJECT\n## RESOLVED f2\n## WHAT\n## APPROVE\n## NIT\n## EDIT\n## NOTE\nMore.`,
    );
    expect(schema.safeParse(batch).error).toBeUndefined();
    expect(batch).toMatchObject({
      approved: false,
      counts: { BLOCKER: 2, NIT: 2, EDIT: 2, APPROVE: 1 },
      overall_note: 'The rest reads well.\n\nMore.',
    });
    expect(schema.safeParse({ ...batch, extra: 1 }).success).toBe(false);
    expect(schema.safeParse({ ...batch, items: [{ ...batch.items[0], line: 1 }] }).success).toBe(false);
  });
});

describe('an ordinary variation reads the same as a clean sidecar', () => {
  const withoutReviewer = EXAMPLE.replace('reviewer: ana\n', '');
  test.each(
    Object.entries({
      CRLF: EXAMPLE.replaceAll('\n', '\r\n'),
      'no header': EXAMPLE.replace(/.*\n/, ''),
      'a title': `# Review feedback: offer.md\n\n${EXAMPLE}`,
      'a bold reviewer label': EXAMPLE.replace('reviewer:', '**Reviewer:**'),
      'a bold reviewer line': EXAMPLE.replace('reviewer: ana', '**Reviewer: ana**'),
      'the reviewer last': `${withoutReviewer}\n---\nReviewer: ana`,
      'lower case': EXAMPLE.replace(/## \w+/g, (heading) => heading.toLowerCase()),
      'no blank lines': EXAMPLE.replaceAll('\n\n', '\n'),
      'trailing spaces': EXAMPLE.replaceAll('\n', '  \n'),
      'every line indented': EXAMPLE.replace(/^(?=.)/gm, '  '),
      'no-break spaces': EXAMPLE.replace('## BLOCKER b2', '##\u00a0BLOCKER\u00a0b2'),
      comments: EXAMPLE.replace('We cannot', '<!-- check\nthis -->We cannot').replace('b3', 'b3 <!-- x -->'),
      'bullets for the edit': EXAMPLE.replace('- before:', '* Before:').replace('+ after:', '* **After:**'),
    }),
  )('%s', (_name, text) => {
    expect(batchOf(text)).toEqual(batchOf(EXAMPLE));
    expect(parseSidecar(text)).toMatchObject({ problems: [], warnings: [] });
  });
});

describe('objections', () => {
  test.each([
    '## BLOCKER: b2',
    '### Blocker b2',
    '# BLOCKER B2',
    '##BLOCKER b2',
    '  ## BLOCKER b2 ##',
    '## **BLOCKER** [b2]',
    '## 🛑 BLOCKER on b2',
    '## 1. Blocker, block 2',
    '## b2: BLOCKER',
    '## BLO\u200bCKER b2',
    '**BLOCKER b2**',
    'BLOCKER b2',
    '- blocker (b2)',
  ])('%j is a blocker on b2', (heading) => {
    const text = `## APPROVE\n${heading}\nWrong.`;
    expect(batchOf(text).items[1]).toMatchObject({ severity: 'BLOCKER', block: 'b2', feedback: 'Wrong.' });
    expect(problemLines(text)).toEqual([]);
  });

  test.each([
    ['## BLOCKER b2 - wrong number', 'BLOCKER', 'wrong number'],
    ['## MAJOR (b2)', 'MAJOR', ''],
    ['## MAJOR b2: -5% is wrong…', 'MAJOR', '-5% is wrong…'],
    ['blocker: no source', 'BLOCKER', 'no source'],
    ['## REJECT', 'BLOCKER', 'Rejected.'],
  ])('%j keeps its words', (heading, severity, feedback) => {
    expect(batchOf(heading).items).toMatchObject([{ severity, feedback }]);
  });

  test.each([
    ['## NOTE\n```\ncode\n## BLOCKER b2\nWrong.', 2],
    ['## NOTE\n```js\ncode\n## BLOCKER b2\n```js\nmore\n```', 4],
    ['## NOTE\n<!-- todo\n## BLOCKER b2', 2],
    ['## NOTE\nDrop the <!-- mark\n## BLOCKER b2\na --> b', 3],
    ['## APPROVE\n## BLOKER b2', 2],
    ['## APPROVE\n### Blokker', 2],
    ['## APPROVE\n## CRITICAL', 2],
    ['## MINOR/MAJOR b2', 1],
    ['## NOTE\nFine, but blocker: the price is wrong.', 2],
    ['> ## BLOCKER b2\n## APPROVE', 1],
    ['## EDIT b1\n- before: a\n+ after: b\n\nBefore sending, BLOCKER: ask legal.', 5],
    ['## NIT\n```verbatim\na\n## BLOCKER b2\n```verbatim\nb\n```', 4],
  ])('%j is refused at line %i', (text, line) => {
    expect(problemLines(text)).toContain(line);
  });

  test.each([
    'Severity: blocker',
    'Verdict: **reject**',
    'The number is wrong (blocker)',
    'The number is wrong - MAJOR',
    'This is a blocker.',
    'a) blocker - wrong number',
    '| price | Blocker | wrong |',
    '<b>BLOCKER</b> wrong number',
    'Major issue: wrong number',
    'issue (blocking): wrong number',
    'CRITICAL: wrong number',
    'NOT APPROVED',
    'BLOKER b2',
    '##BLOKER b2',
    '### Changes requested',
    '### Do not send',
  ])('%j is refused under an approval, and its words are kept', (line) => {
    expect(problemLines(`## APPROVE\n${line}`)).toEqual([2]);
    expect(JSON.stringify(batchOf(`## APPROVE\n${line}`))).toContain(line.replace(/^#+ ?/, ''));
  });

  test('each line of a list without headings is an item of its own', () => {
    expect(batchOf('- blocker: no source\n- blocker: wrong price\n- nit: a comma').items).toMatchObject([
      { severity: 'BLOCKER', feedback: 'no source' },
      { severity: 'BLOCKER', feedback: 'wrong price' },
      { severity: 'NIT', feedback: 'a comma' },
    ]);
  });

  test('a mention in capitals stops nothing, and is pointed out', () => {
    expect(parseSidecar('## APPROVE\nThe BLOCKER is gone.')).toMatchObject({
      problems: [],
      warnings: [{ line: 2 }],
    });
  });

  test.each([
    'No MAJOR issues (non-blocking).',
    'This is not a blocker.',
    'Block b2 reads well.',
    'Major customers will like it.',
    'Not a blocker: just a thought.',
    'Blocking ads is fine.',
    'Note: I only read it once.',
    'I cannot\napprove',
    '#12 is the ticket.',
    '### Details',
    'Use `<!--` here.',
  ])('%j is only prose', (prose) => {
    expect(parseSidecar(`## NIT b1\n${prose}`)).toMatchObject({
      entries: [{ feedback: prose }],
      problems: [],
    });
  });

  test('a closed fence or comment is opaque, and what it hides is pointed out', () => {
    const sidecar = parseSidecar('## NIT\n```\n## BLOCKER b2\n```\n<!--\n## MAJOR b1\n-->');
    expect(sidecar).toMatchObject({
      entries: [{ kind: 'NIT', feedback: '```\n## BLOCKER b2\n```' }],
      problems: [],
      warnings: [{ line: 3 }, { line: 6 }],
    });
  });

  test('never vanish, whatever stands around them', () => {
    const objection = fc
      .tuple(
        fc.constantFrom(
          '## ',
          '# ',
          '### ',
          '##',
          '   ## ',
          '\t## ',
          '## **',
          '## [',
          '## 2. ',
          '## ❗ ',
          '- ',
          '**',
          '',
        ),
        fc.mixedCase(fc.constantFrom('BLOCKER', 'MAJOR', 'REJECT')),
        fc.constantFrom(
          ' b2',
          ': b2',
          ' (b2)',
          ' b2 - wrong',
          ':',
          ': wrong',
          '** b2',
          ' — b2',
          '\u00a0B2',
          '] b2',
        ),
      )
      .map((pieces) => pieces.join(''));
    const noise = fc.array(
      fc.oneof(
        fc.constantFrom(
          ...EXAMPLE.split('\n'),
          ...'```|```js|~~~|````|<!--|-->|a <!-- b|<!-- c -->|`|---|  indented|>'.split('|'),
          ...'## APPROVE|## REJECT|## MAJOR|## RESOLVED f1|+ after:|- before:|# Title'.split('|'),
        ),
        fc.string({ maxLength: 12 }),
      ),
      { maxLength: 8 },
    );
    fc.assert(
      fc.property(
        noise,
        objection,
        noise,
        fc.constantFrom('\n', '\r\n'),
        (above, heading, below, lineEnd) => {
          const { entries, problems, warnings } = parseSidecar([...above, heading, ...below].join(lineEnd));
          const line = above.length + 1;
          const owner = entries.findLast((entry) => entry.line <= line);
          const parsed = owner?.kind === /blocker|major|reject/i.exec(heading)![0].toUpperCase();
          expect(parsed || [...problems, ...warnings].some((remark) => remark.line === line)).toBe(true);
        },
      ),
      { seed: 20_261, numRuns: 5000 },
    );
  });
});

describe('approval', () => {
  test.each(['## APPROVE', '## Approved!', '## approve b2\nNice.', 'APPROVE', '**Approve**'])(
    '%j approves',
    (text) => {
      expect(batchOf(`reviewer: ana\n${text}`).approved).toBe(true);
    },
  );

  test.each([
    '## APPROVE not',
    '## APPROVE if legal agrees',
    '## APPROVE?',
    '## NOT APPROVED',
    '## ~~APPROVE~~',
    '## [ ] APPROVE',
    '## ❌ APPROVE',
    '## APPROVE 👎',
    '## APPROVE ❌ b2',
    '## DISAPPROVE',
  ])('%j is refused', (text) => {
    expect(batchOf(text).approved).toBe(false);
    expect(problemLines(text)).toEqual([1]);
  });

  test.each(['> APPROVE', '```\n## APPROVE\n```', '<!-- ## APPROVE -->'])('%j is no approval', (text) => {
    expect(batchOf(`## NOTE\n${text}`).approved).toBe(false);
  });
});

describe('edits', () => {
  const editOf = (lines: string) => parseSidecar(`## EDIT b1\n- before: a\n${lines}`);

  test.each([
    ['+ after:', ''],
    ['+ after: one\n  two\n\n  three', 'one\ntwo\n\nthree'],
    ['+ after: one\n+ two', 'one\ntwo'],
    ['+ after: one\n+ after: two', 'one\ntwo'],
    ['+ after:\n```\n## BLOCKER\n  x \n```', '## BLOCKER\n  x '],
    ['+ after:\n```\n<!-- kept -->\n```', '<!-- kept -->'],
  ])('%j gives %j', (lines, after) => {
    expect(editOf(lines)).toMatchObject({ entries: [{ after }], problems: [] });
  });

  test('a comment is dropped from an edit as from any other line, and its writer is told', () => {
    expect(editOf('+ after: b <!-- shorter -->')).toMatchObject({
      entries: [{ after: 'b' }],
      warnings: [{ line: 3 }],
    });
  });

  test('a line straight after an edit is a remark, and its writer is told', () => {
    expect(editOf('+ after: b\nShorter.')).toMatchObject({
      entries: [{ after: 'b', feedback: 'Shorter.' }],
      warnings: [{ line: 4 }],
    });
  });

  test.each([
    ['wrapped\n+ after: b', 3],
    ['+ after:\nthis week', 4],
    ['+ after: b\n- before: c\n+ after: d', 4],
    ['+ after: b\n  ## Notes\n  More.', 4],
    ['+ after: b\n+ c\n  Major: savings', 5],
    ['+ after: b\nAfter: all, it is shorter.', 4],
    ['+ after: b\n\n+ It is shorter too.', 5],
  ])('%j is ambiguous at line %i', (lines, line) => {
    expect(editOf(lines).problems[0]).toMatchObject({ line });
  });
});

test('RESOLVED names items, of the last round or of a given one', () => {
  expect(parseSidecar('## RESOLVED f2, r1.f3 and F4').entries[0]?.resolves).toEqual([
    { id: 'f2' },
    { id: 'f3', round: 1 },
    { id: 'f4' },
  ]);
  expect(problemLines('## RESOLVED\n## RESOLVED f2 not really\n## RESOLVED f2?')).toEqual([1, 2, 3]);
});

test('a title names the file, unless a header does', () => {
  expect(parseSidecar('# Review feedback: plan.md\n## APPROVE').target).toBe('plan.md');
  expect(parseSidecar(`# Review feedback: plan.md\n${EXAMPLE}`).target).toBe('offer.md');
});

test('a blank name is no name, and two names are refused', () => {
  expect(parseSidecar('**reviewer:** \u200b\u00a0\n## APPROVE').reviewer).toBe('');
  expect(problemLines('reviewer: ana\n## APPROVE\nreviewer: ben')).toEqual([3]);
});
