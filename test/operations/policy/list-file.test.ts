import { expect, test } from 'vitest';
import { readListFile } from '../../../src/operations/policy/list-file.ts';

const BOTH = ['sam@a.example', 'kim@b.example'];

test.each([
  'Sam@A.example\r\n\r\n  kim@b.example  \r\n',
  '# Opt-outs, kept by ana@acme.example\nsam@a.example # asked in May\n#old@c.example left\nkim@b.example',
  'E-mail\rSam Reed <sam@a.example>\r"Lee, Kim" <kim@b.example>',
  '```csv\nsam@a.example\nkim@b.example\n```',
  '#,Name,Email\n#1,Sam,sam@a.example\n#2,Kim,kim@b.example',
  'Reed, Sam <sam@a.example>; mailto:kim@b.example',
  'Sam,sam@a.example,2026-03-02\nKim,kim@b.example,2026-03-03',
  'Name,Email,Note\nSam,sam@a.example,"asked,\ntwice"\nBo,,no address\n,,\nLee, Kim,kim@b.example,slipped',
  'sep=;\nDo not mail;;\n\nName;E-Mail-Adresse;\nSam;sam@a.example;\nKim;"kim@b.example";',
  'Name\tEmail\nSam 5" tall\tsam@a.example\nName\tEmail\nKim\tkim@b.example',
])('%j holds both addresses and nothing else', (text) => {
  expect(readListFile(text, 'list.csv')).toEqual({ entries: BOTH });
});

test('a domain can be said in the usual ways, and other entries are only trimmed', () => {
  const text = '*@A.example\n@b.example\n*.gov\n*@*.mil\nc.example\n Acme, Inc. \n+1 555 0100\n#general';
  expect(readListFile(text, 'list.txt').entries).toEqual([
    '*@a.example',
    '*@b.example',
    '*@*.gov',
    '*@*.mil',
    'c.example',
    'Acme, Inc.',
    '+1 555 0100',
    '#general',
  ]);
});

test('column chooses what to read, in any letter case', () => {
  const text = 'Email,Owner,Account no\nsam@a.example,ana@acme.example,007\nkim@b.example,ben@acme.example,8';
  expect(readListFile(text, 'list.csv', ['email']).entries).toEqual(BOTH);
  expect(readListFile(text, 'list.csv', ['Account No']).entries).toEqual(['007', '8']);
  expect(() => readListFile(text, 'list.csv')).toThrow('column: [Email, Owner]');
});

test('a mistyped address is told of by line, and the rest of the list holds', () => {
  const { entries, warning } = readListFile(
    'sam@a.example\nbo@nowhere\nJo <jo@c,example>\n@ana\nkim@b.example',
    'list.txt',
  );
  expect(entries).toEqual(expect.arrayContaining(BOTH));
  expect(warning).toBe('list.txt has 2 lines with an @ but no address: 2, 3.');
});

test.each<[string, RegExp, string[]?]>([
  ['', /no entries/],
  ['Name,Email\n', /no entries/],
  ['Code,Country\nIR,Iran', /several columns/],
  ['a@a.example\nsales*@b.example', /line 2: .* is no wildcard/],
  ['Name,Email\nSam,sam@a.example\n"Kim,kim@b.example\nBo,bo@c.example', /line 3: a quotation mark/],
  ['<!doctype html><p>Sign in', /not a text or CSV file/],
  ['Code\nIR', /no header names the column Country/, ['Country']],
  ['Name,Code\nKorea, North,KP', /line 2: it has more cells/, ['Code']],
])('%j is refused', (text, why, columns) => {
  expect(() => readListFile(text, 'list.csv', columns)).toThrow(why);
});

test('a list can be empty on purpose', () => {
  expect(readListFile('# nobody yet\n', 'list.txt').entries).toEqual([]);
});
