import fc from 'fast-check';
import { expect, test } from 'vitest';
import { editForm } from '../../../src/channels/slack/forms/edit-form.ts';
import { fitsEditForm } from '../../../src/channels/slack/forms/field-inputs.ts';
import type { SubmittedView } from '../../../src/channels/slack/forms/form.ts';
import { readEditForm } from '../../../src/channels/slack/forms/read-edit-form.ts';
import { writeVersionRef } from '../../../src/channels/slack/version-ref.ts';
import type { Json } from '../../../src/index.ts';
import { choicesOf } from '../../../src/sandbox/slack/block-kit.ts';
import { checkView } from '../../../src/sandbox/slack/check-blocks.ts';
import { entryError } from '../../../src/sandbox/slack/entry-error.ts';
import { LIKELY_QUIRKS } from '../../../src/sandbox/slack/settings.ts';
import { controlsOf, enter, rawView } from '../../../src/sandbox/slack/views.ts';
import type { View } from '../../../src/sandbox/slack/workspace.ts';
import { deskChannel, startGate } from '../../support/gate.ts';
import { scratchFolder } from '../../support/scratch.ts';

/** A schema, and a value that it allows. */
type Case = { schema: Record<string, Json>; value: Json };

const among = (schema: Case['schema'], ...values: Json[]) =>
  fc.constantFrom(...values).map((value): Case => ({ schema, value }));
const text = fc.oneof(
  fc.constantFrom(
    '',
    ' ',
    ' a ',
    'a\r\nb',
    'A & <b> 🎉',
    '&amp;',
    '500',
    'long words '.repeat(9),
    'word '.repeat(700),
  ),
  fc.string(),
);
const scalar = fc.oneof(
  text.map((value): Case => ({ schema: { type: 'string' }, value })),
  among({ type: 'number' }, 0, -1.5, 1e-7, 0.1 + 0.2, 2 ** 53 - 1),
  among({ type: 'integer' }, 0, -3, 1042),
  among({ type: 'boolean' }, true, false),
  among({ type: 'string', format: 'date' }, '2027-01-31', '0001-01-01'),
  among({ type: 'string', format: 'date-time' }, '2027-01-31T09:30:15.5+02:00'),
  among({ type: 'string', format: 'email' }, 'sam@example.com', "O'Neil@Example.com"),
  among({ type: 'string', format: 'uri' }, 'https://a.example/x?y=1&z=2', 'mailto:a@b.example', 'urn:isbn:1'),
  fc
    .uniqueArray(fc.oneof(text, fc.constantFrom<Json>(1, '1', true, null)), { minLength: 1, maxLength: 14 })
    .chain((choices) => among({ enum: choices }, ...choices)),
);
const { object } = fc.letrec<{ any: Case; object: Case }>((tie) => ({
  any: fc.oneof(
    { maxDepth: 2 },
    { arbitrary: scalar, weight: 4 },
    tie('any').map(({ schema }) => ({ schema: { anyOf: [schema, { type: 'null' }] }, value: null })),
    fc.tuple(tie('any'), fc.nat(3)).map(([{ schema, value }, length]) => ({
      schema: { type: 'array', items: schema },
      value: Array.from({ length }, () => value),
    })),
    tie('object'),
  ),
  object: fc
    .array(fc.tuple(tie('any'), fc.constantFrom('required', 'optional', 'absent')), {
      minLength: 1,
      maxLength: 5,
    })
    .map((all) => ({
      schema: {
        type: 'object',
        properties: Object.fromEntries(all.map(([{ schema }], index) => [`k${index}`, schema])),
        required: all.flatMap(([, need], index) => (need === 'required' ? `k${index}` : [])),
      },
      value: Object.fromEntries(
        all.flatMap(([{ value }, need], index) => (need === 'absent' ? [] : [[`k${index}`, value]])),
      ),
    })),
}));

test('for any schema Slack takes the form, and sending it untouched changes nothing', async () => {
  const people = deskChannel();
  await startGate({ dataDir: scratchFolder(), channels: [people.channel] }).open('Draft', 'all', 'desk:a');
  const base = { ...(await people.next()) };
  const person = people.person('ana');
  const elements = new Set<string>();

  const property = fc.property(object, fc.boolean(), fc.boolean(), ({ schema, value }, typed, respelt) => {
    const view = { ...base, content: value, original: value, schema: typed ? schema : undefined };
    fc.pre(fitsEditForm(view));
    const quirks = { ...LIKELY_QUIRKS, inputCrlf: respelt, inputTrimmed: respelt, inputEntities: respelt };
    const definition = checkView(editForm(view, person, writeVersionRef('store', view)), 'modal', quirks);
    const open = {
      definition,
      entries: new Map(),
      untouchedUpdates: new Set(),
      stack: [],
    } as unknown as View;
    const controls = controlsOf(definition.blocks);
    enter(open, controls[0]!, choicesOf(controls[0]!.element).slice(0, 1));
    for (const { element } of controls) elements.add(element.type);

    expect(controls.flatMap((control) => entryError(control, open, quirks) ?? [])).toEqual([]);
    const reading: any = readEditForm(view, person, rawView(open, quirks) as unknown as SubmittedView);
    expect(reading).toMatchObject({ submission: { verdict: 'approve' } });
    expect(reading.submission.content).toEqual(value);
  });
  fc.assert(property, { seed: 20261226, numRuns: 250 });
  expect([...elements]).toEqual(
    expect.arrayContaining([
      'datepicker',
      'email_text_input',
      'url_text_input',
      'number_input',
      'radio_buttons',
    ]),
  );
});
