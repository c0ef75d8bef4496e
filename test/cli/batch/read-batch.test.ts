import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readBatch } from '../../../src/cli/batch/read-batch.ts';
import { scratchFolder } from '../../support/scratch.ts';

function read(data: string | Buffer, name = 'drafts.csv') {
  const path = join(scratchFolder(), name);
  writeFileSync(path, data);
  return readBatch(path);
}

const DRAFTS = [
  { to: 'zoe@a.example', body: 'Hi Zoë,\n"yes"; 007' },
  { to: 'sam@b.example', body: 'Hi' },
];
const table = (by: string, header = `to${by}body`, end = '') =>
  `${header}${end}\nzoe@a.example${by}"Hi Zoë,\n""yes""; 007"${end}\nsam@b.example${by}Hi${end}\n`;

test.each<[string, string | Buffer, string?]>([
  ['a byte-order mark and CRLF', `\ufeff${table(',').replaceAll('\n', '\r\n')}`],
  ['UTF-16 with tabs', Buffer.from(`\ufeff${table('\t')}`, 'utf16le'), 'drafts.txt'],
  ['semicolons', table(';')],
  ['a sep= line', `sep=;\r\n${table(';')}`],
  ['blank rows and empty columns', `\n${table(',', undefined, ',,')},,,\n\n`],
  ['a title and a capitalised header', `Outreach, March;\n\n${table(';', ' To ;BODY')}`],
  ['JSON Lines', `${DRAFTS.map((draft) => JSON.stringify(draft)).join('\r\n\r\n')}\n`, 'drafts'],
  ['a JSON list', JSON.stringify(DRAFTS, undefined, 2), 'drafts.json'],
])('a file with %s gives the same drafts', async (_name, data, name) => {
  expect((await read(data, name)).rows.map(({ draft }) => draft)).toEqual(DRAFTS);
});

test.each<[string | Buffer, RegExp, string?]>([
  [`${table(',')}kim@c.example,Hi, Kim\n`, /Row 4: column 3 has text but no name/],
  [`${table(',')}Regards\n`, /Row 4: only one of 2 cells/],
  [`${table(',')}kim@c.example,"Hi\n`, /Row 4: a quotation mark/],
  ['to,subject,body\na,b,c\nd,e,f\nRegards, Ana\n', /Row 4: it ends before the column body/],
  ['sam@b.example,Hi\n', /Row 1 looks like a draft/],
  ['to,To\na,b\n', /two columns are named to/],
  ['to,body\n', /holds no drafts/],
  ['', /holds no drafts/],
  [Buffer.from(table(','), 'latin1'), /Save it as UTF-8/],
  ['PK\x03\x04', /Save the sheet as "CSV UTF-8"/],
  ['{"a":1}\n\n{"a":\n', /Row 3: each line must be one draft/, 'drafts.jsonl'],
])('a bad file is refused with its cause: %#', async (data, message, name) => {
  await expect(read(data, name)).rejects.toThrow(message);
});

test('a cell that says "text" or "html" does not make its row the header', async () => {
  const { rows } = await read('phone,kind,message\n555,call,Hi\n556,text,Hello\n557,call,Hey\n');
  expect(rows.map(({ row }) => row)).toEqual([2, 3, 4]);
  expect((await read('email,format\nsam@b.example,HTML\n')).rows).toMatchObject([
    { draft: { format: 'HTML' } },
  ]);
});
