import fc from 'fast-check';
import { fields, type Field } from '../../src/gate/content/feedback/fields.ts';
import { valueAt } from '../../src/gate/content/pointer.ts';
import type { Json } from '../../src/index.ts';

interface Kind {
  schema: any;
  value: fc.Arbitrary<Json>;
}

/** Values that no control fits, so that only the JSON can change them. */
export const ODD_KINDS: Kind[] = [
  { schema: {}, value: fc.jsonValue({ maxDepth: 2 }).map((one) => JSON.parse(JSON.stringify(one))) },
  { schema: { type: ['string', 'number'] }, value: fc.constantFrom<Json>(1, '1') },
  {
    schema: { type: 'object', additionalProperties: { type: 'integer' } },
    value: fc.dictionary(fc.string(), fc.integer(), { maxKeys: 2, noNullPrototype: true }),
  },
];

/** A random schema, with two values that it allows. */
export function kinds(text: fc.Arbitrary<string>, more: Kind[] = []) {
  const scalar = fc.constantFrom<Kind>(
    { schema: { type: 'string' }, value: text },
    { schema: { type: 'integer' }, value: fc.integer() },
    { schema: { type: 'number' }, value: fc.integer().map((n) => n / 8) },
    { schema: { type: 'boolean' }, value: fc.boolean() },
    { schema: { enum: ['low', 'high', 3] }, value: fc.constantFrom<Json>('low', 'high', 3) },
    { schema: { $ref: '#/$defs/day' }, value: fc.constantFrom('2027-01-31', '2027-02-01') },
    ...more,
  );
  const { object } = fc.letrec<{ any: Kind; object: Kind }>((tie) => ({
    any: fc.oneof(
      { maxDepth: 3 },
      scalar,
      tie('object'),
      tie('any').map(({ schema, value }) => ({
        schema: { type: 'array', items: schema },
        value: fc.array(value, { minLength: more.length > 0 ? 0 : 1, maxLength: 3 }),
      })),
    ),
    object: fc
      .uniqueArray(
        fc.tuple(
          fc.constantFrom('a', 'b', 'c/d', '1'),
          tie('any'),
          fc.constantFrom('required', 'optional', 'nullable'),
        ),
        {
          selector: ([key]) => key,
          minLength: 1,
          maxLength: 3,
        },
      )
      .map((properties) => {
        const required = properties.filter(([, , need]) => need !== 'optional').map(([key]) => key);
        const each = (make: (kind: Kind, nullable: boolean) => unknown) =>
          Object.fromEntries(properties.map(([key, kind, need]) => [key, make(kind, need === 'nullable')]));
        return {
          schema: {
            type: 'object',
            required,
            properties: each(({ schema }, nullable) =>
              nullable ? { anyOf: [schema, { type: 'null' }] } : schema,
            ),
          },
          value: fc.record(each(({ value }, nullable) => (nullable ? fc.option(value) : value)) as any, {
            requiredKeys: required,
            noNullPrototype: true,
          }) as any,
        };
      }),
  }));
  const $defs = { day: { type: 'string', format: 'date' } };
  return object.chain(({ schema, value }) => fc.tuple(fc.constant({ ...schema, $defs }), value, value));
}

/** Presses the toggles and fills in the inputs that turn `draft` into `wanted`. */
export function fillIn(schema: Json, draft: Json, wanted: Json) {
  const values: Record<string, string> = {};
  const form = () => fields(draft, { schema }, values).filter(({ locked }) => !locked);
  function needsPress({ role, value, path, label }: Field) {
    if (value || !role || role === 'json') return false;
    const there = valueAt(wanted, path);
    if (!label.startsWith('Add to')) return (role === 'add') === (there != null);
    const items = form().filter(
      (one) => one.role && one.path.startsWith(`${path}/`) && /^\d+$/.test(one.path.slice(path.length + 1)),
    );
    return new Set(items.map((one) => one.path)).size < ((there as Json[] | undefined)?.length ?? 0);
  }
  for (let toggle; (toggle = form().find(needsPress));) values[toggle.id] = 'true';
  for (const { id, path, kind, choices } of form().filter(({ role }) => !role)) {
    const value = (valueAt(wanted, path) ?? '') as any;
    values[id] =
      kind === 'list'
        ? [value].flat().join('\n')
        : choices
          ? (choices.find(({ label }) => label === String(value))?.value ?? '')
          : String(value);
  }
  return values;
}
