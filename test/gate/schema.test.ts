import { expect, test } from 'vitest';
import { z } from 'zod';
import * as mini from 'zod/mini';
import { schemaProblems } from '../../src/gate/content/schema/problems.ts';
import type { Content, ReviewOptions } from '../../src/index.ts';
import { deskChannel, startGate } from '../support/gate.ts';
import { scratchFolder } from '../support/scratch.ts';

const Ticket = z.object({ priority: z.enum(['low', 'high']), cc: z.email().optional() });
const TICKET = { priority: 'low' };

function start() {
  const people = deskChannel();
  const gate = startGate({ dataDir: scratchFolder(), channels: [people.channel] });
  const open = (content: Content, options: ReviewOptions) => gate.open(content, 'all', 'desk:a', options);
  return { gate, people, open };
}

/** Each definition refers to the next one twice. */
function doubling(wrap: (next: object) => object) {
  const levels = Array.from({ length: 30 }, (_, level) => {
    const next = wrap({ $ref: `#/$defs/${level + 1}` });
    return [level, { anyOf: [next, next] }];
  });
  return { $ref: '#/$defs/0', $defs: { ...Object.fromEntries(levels), 30: {} } };
}

const cyclic: Record<string, unknown> = {};
cyclic['not'] = cyclic;

test.each<[string, object]>([
  ['zod', Ticket],
  ['zod/mini', mini.object({ priority: mini.enum(['low', 'high']) })],
  ['draft-07', z.toJSONSchema(Ticket, { target: 'draft-7' })],
  ['2020-12', { properties: { priority: { $ref: '#/$defs/p' } }, $defs: { p: { enum: ['low', 'high'] } } }],
])('a %s schema reaches the view, and a draft that does not fit it is refused', async (_, schema) => {
  const { open, people } = start();
  await expect(open({ priority: 'banana' }, { schema })).rejects.toThrow(
    'The draft does not fit options.schema. content/priority: Choose one of: low, high.',
  );
  await open(TICKET, { schema });
  expect(schemaProblems((await people.next()).schema, { priority: 'x' })).toHaveLength(1);
});

test.each<[RegExp, unknown]>([
  [/must be a JSON Schema object/, 'object'],
  [/other schema that cannot give JSON Schema/, { '~standard': { vendor: 'other' } }],
  [/over the limit of 64 KB/, { description: 'x'.repeat(70_000) }],
  [/cycle/, cyclic],
  [/64 levels deep/, Array.from({ length: 20_000 }).reduce((not) => ({ not }), {})],
  [/schema\/properties\/a\/type must be one or more of/, { properties: { a: { type: 'text' } } }],
  [/schema\/required: .*array/, { required: 'a' }],
  [/never fetched/, { properties: { a: { $ref: 'https://schemas.example/a.json' } } }],
  [/#\/\$defs\/a, which is not in this schema/, { items: { $ref: '#/$defs/a' } }],
  [
    /endless loop/,
    { properties: { a: { $ref: '#/$defs/a' } }, $defs: { a: { allOf: [{ $ref: '#/$defs/a' }] } } },
  ],
  [/too slow/, doubling((next) => next)],
  [/too slow/, doubling((next) => ({ properties: { a: next } }))],
  [/not a regular expression/, { pattern: '(' }],
  [/schema\/properties\/a\/pattern is too slow/, { properties: { a: { pattern: '^(a+)+$' } } }],
  [/too slow/, { pattern: String.raw`^id-(\w+\s?)*$` }],
  [/too slow/, { patternProperties: { '^(?:xy|xyxy)*!': {} } }],
  [/too slow/, { pattern: '^(.*,){20}z' }],
])('a schema that cannot be used is refused at opening: %s (%#)', async (message, schema) => {
  await expect(start().open(TICKET, { schema: schema as object })).rejects.toMatchObject({
    code: 'invalid-request',
    message: expect.stringMatching(message),
  });
});

test("zod's own formats, a tree, and needless escapes are all accepted", async () => {
  const Tree = z.object({
    get children() {
      return z.array(Tree);
    },
  });
  const formats = [
    z.email(),
    z.url(),
    z.uuid(),
    z.hostname(),
    z.ipv6(),
    z.cidrv6(),
    z.base64(),
    z.emoji(),
    z.e164(),
    z.iso.datetime({ offset: true }),
    z.iso.time(),
    z.iso.duration(),
    z.date(),
  ];
  const phone = z.string().regex(new RegExp(String.raw`^\d{3}\-[\d\-\#]+$`));
  const schema = z.object({ phone, tree: Tree, other: z.tuple(formats as never).optional() });
  const review = await start().open({ phone: '555-1-#', tree: { children: [{ children: [] }] } }, { schema });
  expect(review.status).toBe('pending');
});

test('attachments pass, although their bytes are stored as digests', async () => {
  const file = z.object({ filename: z.string(), content: z.instanceof(Buffer) });
  const text = z.strictObject({ content: z.string(), encoding: z.string() });
  const schema = z.object({ body: z.string(), attachments: z.tuple([file, text]) });
  const attachments = [
    { filename: 'a', content: Buffer.from('a') },
    { content: 'YQ==', encoding: 'base64' },
  ];
  expect(await start().open({ body: 'Hi', attachments }, { schema })).toMatchObject({ status: 'pending' });
});

test('a revision inherits the schema, or brings its own', async () => {
  const { open, people } = start();
  const first = await open(TICKET, { schema: Ticket });
  const { schema } = await people.next();
  await expect(open({ priority: 'mid' }, { revises: first.id })).rejects.toThrow('does not fit');
  const second = await open({ priority: 'high' }, { revises: first.id });
  expect((await people.next()).schema).toEqual(schema);
  await open('In words', { revises: second.id, schema: { type: 'string' } });
  expect((await people.next()).schema).toEqual({ type: 'string' });
});

test("a key covers the caller's schema", async () => {
  const { open } = start();
  const { id } = await open(TICKET, { key: 'k', schema: Ticket });
  expect(await open(TICKET, { key: 'k', schema: Ticket })).toMatchObject({ id });
  await expect(open(TICKET, { key: 'k' })).rejects.toMatchObject({ code: 'key-conflict' });
});

test('a batch sends nothing when one draft does not fit', async () => {
  const { gate } = start();
  const outcomes = gate.reviewAll([TICKET, { priority: 'x' }], 'all', 'desk:a', { schema: Ticket });
  await expect(outcomes[Symbol.asyncIterator]().next()).rejects.toThrow(/Nothing was sent.\ndrafts\[1]/);
  expect((await gate.list()).items).toEqual([]);
});
