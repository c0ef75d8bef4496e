import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { fields } from '../../../src/gate/content/feedback/fields.ts';
import { readFields } from '../../../src/gate/content/feedback/read-fields.ts';
import { apply, type Content, type ReviewOptions } from '../../../src/index.ts';
import { reviewAsText } from '../../../src/present/index.ts';
import { readAnswer } from '../../../src/present/read-answer.ts';
import { editableFields } from '../../../src/present/review-form.ts';
import { deskChannel, startGate } from '../../support/gate.ts';
import { fillIn, kinds, ODD_KINDS } from '../../support/random-edits.ts';
import { scratchFolder } from '../../support/scratch.ts';

/** A review's form, filled in by its labels as a person would. */
async function openForm(content: Content, options: ReviewOptions = {}) {
  const people = deskChannel();
  const gate = startGate({ dataDir: scratchFolder(), channels: [people.channel] });
  const asking = gate.humanGate(content, 'all', 'desk:a', options);
  asking.catch(() => {});
  const view = await people.next();
  const values: Record<string, string> = {};
  const all = () => editableFields(view, Infinity, values);
  const field = (label: string) => {
    expect(all().map((one) => one.label)).toContain(label);
    return all().find((one) => one.label === label)!;
  };
  const read = (warned?: string): any =>
    readAnswer(view, people.person('ana'), {
      fields: values,
      comments: [],
      objections: {},
      waiveReason: '',
      reason: '',
      decision: 'approve',
      warned,
    });
  return {
    view,
    people,
    all,
    field,
    read,
    type: (label: string, text: string) =>
      void (values[field(label).id] = field(label).choices?.find((one) => one.label === text)?.value ?? text),
    press: (label: string) => void (values[field(label).id] = field(label).value ? '' : 'true'),
    problems: () =>
      Object.fromEntries(
        Object.entries(read().problems ?? {}).map(([id, text]) => [
          all().find((one) => one.id === id)?.label ?? id,
          text,
        ]),
      ),
    async approve() {
      const reading = read(read().warning?.key);
      expect(reading.problems).toBeUndefined();
      expect((await people.answer(view, 'ana', reading.submission)).refusal).toBeUndefined();
      return asking;
    },
  };
}

const Ticket = z.object({
  subject: z.enum(['Your refund', 'About your order']).meta({ title: 'Subject' }),
  priority: z.enum(['low', 'high']).describe('How soon we answer.'),
  pct: z.int().max(20).meta({ title: 'Discount' }),
  urgent: z.boolean(),
  due: z.iso.date().nullable(),
  cc: z.array(z.email()).optional(),
  address: z.object({ city: z.string().min(1), zip: z.string().optional() }).optional(),
});
const ticket = { due: null, urgent: false, pct: 10, priority: 'low', subject: 'Your refund' };

describe('with a schema', () => {
  test('fields get their titles, help, order and controls, and a title never hides its key', async () => {
    const { all, view } = await openForm(ticket, { schema: z.toJSONSchema(Ticket) });
    expect(all().map(({ label, kind, format, required }) => [label, kind, format, required])).toEqual([
      ['Subject', 'choice', undefined, true],
      ['priority', 'choice', undefined, true],
      ['Discount (pct)', 'number', 'integer', true],
      ['urgent', 'boolean', undefined, true],
      ['due', 'text', 'date', false],
      ['cc', 'list', undefined, false],
      ['Add address', 'toggle', undefined, false],
      ['Edit as JSON', 'toggle', undefined, false],
    ]);
    expect(all()[1]?.help).toBe('How soon we answer.');
    expect(reviewAsText(view)).toMatch(
      /Subject:\n\| Your refund\npriority:[^]*Discount \(pct\):\n\| 10[^]*due:\n\| null$/,
    );
  });

  test('an invalid edit is refused beside its field, and by the gate for any other channel', async () => {
    const { type, press, problems, people, view } = await openForm(ticket, {
      schema: z.toJSONSchema(Ticket),
    });
    type('Discount (pct)', '40');
    type('due', 'tomorrow');
    type('cc', 'kim@example.com\nsam@@example');
    press('Add address');
    expect(problems()).toEqual({
      'Discount (pct)': expect.stringContaining('20'),
      due: expect.any(String),
      cc: expect.stringMatching(/^Line 2: /),
      'address › city': expect.any(String),
    });
    expect(
      (await people.answer(view, 'ana', { content: { ...ticket, priority: 'banana' } })).refusal?.message,
    ).toMatch(/^priority: .*low, high/);
  });

  test('an absent property is added and a null filled in, beside attachments that keep their bytes', async () => {
    const mail = { ...ticket, attachments: [{ filename: 'a.pdf', content: Buffer.from('PDF') }] };
    const { type, approve } = await openForm(mail, { schema: z.toJSONSchema(Ticket.loose()) });
    type('cc', 'kim@example.com');
    type('due', '2027-01-31');
    type('priority', 'high');
    const { content, feedback } = await approve();
    expect(content).toEqual({ ...mail, cc: ['kim@example.com'], due: '2027-01-31', priority: 'high' });
    expect(feedback?.edits).toContainEqual({ op: 'add', path: '/cc', was: null, now: ['kim@example.com'] });
    expect(apply(mail, feedback)).toEqual(content);
  });

  test('JSON adds to the other edits, but cannot pass a lock, clash with a field or add an attachment', async () => {
    const { type, press, problems, approve, people, view } = await openForm(ticket, {
      schema: z.toJSONSchema(Ticket.loose()),
      locked: ['/subject'],
    });
    const json = (changes: object) => type('JSON', JSON.stringify({ ...ticket, ...changes }));
    type('Discount (pct)', '5');
    press('Edit as JSON');
    for (const [changes, problem] of [
      [{ subject: 'About your order' }, 'locked'],
      [{ pct: 6 }, 'both'],
      [{ priority: 1 }, 'priority'],
    ] as const) {
      json(changes);
      expect(problems()).toEqual({ JSON: expect.stringContaining(problem) });
    }
    const withFile = { ...ticket, attachments: [{ filename: 'a', path: '/srv/a' }] };
    expect((await people.answer(view, 'ana', { content: withFile })).refusal?.message).toContain(
      'attachment',
    );
    json({ tags: [1, 'a'] });
    expect((await approve()).content).toEqual({ ...ticket, pct: 5, tags: [1, 'a'] });
  });
});

test('no two choices of a menu read alike', () => {
  const schema = { properties: { v: { enum: [1, '1', 'true', '', '(empty)'] } } };
  const labels = fields({ v: 1 }, { schema })[0]!.choices!.map(({ label }) => label);
  expect(labels).toEqual(['1', '"1"', 'true', '""', '"(empty)"']);
});

test('a schema that refers to itself without end still gives a form', () => {
  const self = (name: string) => ({ $ref: `#/$defs/${name}` });
  const $defs = {
    either: { anyOf: Array.from({ length: 20 }, () => self('either')) },
    tree: { type: 'object', required: ['a', 'b'], properties: { a: self('tree'), b: self('tree') } },
  };
  const schema = { $defs, properties: { either: self('either'), tree: self('tree') } };
  const add = fields({ n: 1 }, { schema }).find(({ label }) => label === 'Add tree')!;
  expect(fields({ n: 1 }, { schema }, { [add.id]: 'true' }).map(({ label }) => label)).toContain('either');
});

describe('without a schema', () => {
  test('a key that is a number is shown as it is', async () => {
    const { view } = await openForm({ amountByAccount: { 1001: 500 }, ids: [{ n: 1 }] });
    expect(reviewAsText(view)).toMatch(/amountByAccount › 1001:[^]*ids › 1 › n:/);
  });

  test('items are removed from and added to lists, and keep their types', async () => {
    const items = [
      { sku: 'A', qty: 1, tags: ['x'] },
      { sku: 'B', qty: 2, tags: [] },
    ];
    const { type, press, problems, approve } = await openForm({ orders: [1042, 1043], items });
    type('orders', '1043\n1050');
    type('items › 2 › qty', '3');
    press('Remove items › 1');
    for (let n = 0; n < 2; n++) press('Add to items');
    type('items › 4 › sku', '007');
    press('Remove items › 3');
    expect(problems()).toEqual({ 'items › 3 › qty': 'Enter a number.' });
    type('items › 3 › qty', '5');
    expect((await approve()).content).toEqual({
      orders: [1043, 1050],
      items: [
        { sku: 'B', qty: 3, tags: [] },
        { sku: '007', qty: 5, tags: [] },
      ],
    });
  });

  test('for an empty list the type is asked, where what was typed leaves it in doubt', async () => {
    const { type, problems, approve } = await openForm({ ids: [], cc: [] });
    type('ids', '1042\n1043');
    type('cc', 'kim@example.com');
    expect(Object.keys(problems())).toEqual(['Type of ids']);
    type('Type of ids', 'Number');
    expect((await approve()).content).toEqual({ ids: [1042, 1043], cc: ['kim@example.com'] });
  });

  test('a typed number is kept exactly or refused', async () => {
    const { type, problems, approve } = await openForm({ rate: 1.5, ids: [1] });
    type('rate', '9007199254740991.4');
    type('ids', '1\n0.12345678901234567890');
    expect(problems()).toEqual({
      rate: expect.stringContaining('cannot be kept exactly'),
      ids: expect.stringMatching(/^Line 2: .*cannot be kept exactly/),
    });
    type('rate', '+.50');
    type('ids', '007\n2.\n1e3');
    expect((await approve()).content).toEqual({ rate: 0.5, ids: [7, 2, 1000] });
  });

  test('a list that holds a lock keeps its items, and null stays null', async () => {
    const { all } = await openForm(
      { items: [{ sku: 'A', qty: 1 }], note: null },
      { locked: ['/items/0/sku'] },
    );
    expect(all().map(({ label }) => label)).toEqual(['items › 1 › qty']);
  });

  test('a short body takes a paragraph, and a subject does not', async () => {
    const { all } = await openForm({
      subject: 'A few words about your order',
      body: 'Hi',
      pitch: 'We think you will like it',
      id: 'x',
    });
    expect(all().map(({ multiline }) => multiline)).toEqual([false, true, true, false]);
  });

  test.each([
    ['to', 'sam@@example', 'sam@@example'],
    ['body', '', 'emptied body'],
    ['body', 'Hi {{name}}', '{{name}}'],
  ])('an edit of %s to %j is approved only after a warning', async (label, text, warning) => {
    const { type, read } = await openForm({ to: 'sam@example.com', body: 'Hi Sam' });
    expect(read().warning).toBeUndefined();
    type(label, text);
    expect(read().warning.text).toContain(warning);
    expect(read(read().warning.key).submission.verdict).toBe('approve');
  });
});

describe('any edit that a schema allows', () => {
  const seeded = { seed: 20261226, numRuns: 400 };

  test('of ordinary values can be made with the controls alone, and comes back with its types', () => {
    fc.assert(
      fc.property(
        kinds(fc.constantFrom('word', 'two words', '42', 'true', 'null')),
        ([schema, draft, wanted]) => {
          expect(readFields(draft, fillIn(schema, draft, wanted), { schema })).toEqual({ content: wanted });
        },
      ),
      seeded,
    );
  });

  test('can be made in the form, however odd, and reaches the agent through the feedback', async () => {
    const people = deskChannel();
    const gate = startGate({ dataDir: scratchFolder(), channels: [people.channel] });
    await fc.assert(
      fc.asyncProperty(
        kinds(fc.constantFrom('', ' x ', 'a\r\nb', '\0', '1'), ODD_KINDS),
        async ([schema, draft, wanted]) => {
          fc.pre(Object.keys(draft as object).length > 0);
          const { id } = await gate.open(draft as object, 'all', 'desk:a', { schema });
          const view = (await people.desk().view({ id, delivery: 0 }))!;
          const values = { [editableFields(view).at(-1)!.id]: 'true' };
          values[editableFields(view, Infinity, values).at(-1)!.id] = JSON.stringify(wanted);
          const { content } = readFields(view.content, values, view);
          expect((await people.answer(view, 'ana', { verdict: 'approve', content })).refusal).toBeUndefined();
          expect(apply(draft, (await gate.wait(id)).feedback)).toEqual(wanted);
        },
      ),
      { ...seeded, numRuns: 150 },
    );
  });
});
