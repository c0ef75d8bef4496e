import { Ajv2020 } from 'ajv/dist/2020.js';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { z } from 'zod';
import type { Json } from '../../../../src/gate/content/json.ts';
import { toJsonSchema } from '../../../../src/gate/content/schema/convert.ts';
import { schemaProblems, TOO_SLOW } from '../../../../src/gate/content/schema/problems.ts';

const Payment = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('card'), last4: z.string().length(4) }),
  z.object({ kind: z.literal('bank'), iban: z.string(), bic: z.string() }),
]);

test.each<[object, Json, Record<string, string>]>([
  [z.enum(['low', 'high']), 'banana', { '': 'Choose one of: low, high.' }],
  [z.union([z.literal(1), z.literal(2)]), 3, { '': 'Choose one of: 1, 2.' }],
  [z.number().max(500).nullable(), 501, { '': 'Must be at most 500.' }],
  [z.union([z.string(), z.int()]), true, { '': 'Must be text or a whole number.' }],
  [z.email(), 'sam@@example', { '': 'Must be an email address, such as sam@example.com.' }],
  [z.iso.date(), '2030-02-30', { '': 'Must be a date, such as 2030-01-31.' }],
  [z.string().regex(/^INV-\d+$/), 'x', { '': String.raw`Must match the pattern ^INV-\d+$.` }],
  [
    z.strictObject({ 'a/b "c" 5%': z.string(), é: z.array(z.object({ sku: z.string().min(1) })) }),
    { é: [{ sku: 'a' }, { sku: '' }], extra: 1 },
    {
      '/a~1b "c" 5%': 'This is required.',
      '/é/1/sku': 'Cannot be empty.',
      '/extra': 'This is not allowed here. Remove it.',
    },
  ],
  [Payment, { kind: 'bank' }, { '/iban': 'This is required.', '/bic': 'This is required.' }],
  [Payment, { kind: 'cash' }, { '/kind': 'Choose one of: card, bank.' }],
  [{ items: { $ref: '#/$defs/n' }, $defs: { n: { minimum: 1 } } }, [1, 0], { '/1': 'Must be at least 1.' }],
  [
    { items: [{ type: 'string' }], uniqueItems: true },
    ['a', 'a'],
    { '': 'Must not hold the same item twice.' },
  ],
  [{ dependentRequired: { a: ['b'] } }, { a: 1 }, { '/b': 'This is required.' }],
  [{ propertyNames: { maxLength: 1 } }, { ab: 1 }, { '/ab': 'This name is not allowed here.' }],
  [{ multipleOf: 0.01 }, 19.99, {}],
])('a problem is told plainly, at its own field (%#)', (schema, content, expected) => {
  const problems = schemaProblems(toJsonSchema(schema), content);
  expect(Object.fromEntries(problems.map(({ path, message }) => [path, message]))).toEqual(expected);
});

test('an edit that would be slow to match is stopped and refused', () => {
  const problems = schemaProblems({ pattern: '^a*a*a*a*a*a*$' }, `${'a'.repeat(5000)}!`);
  expect(problems).toEqual([{ path: '', message: TOO_SLOW }]);
});

test('so is an edit that nests deeply in a schema that doubles at each level', () => {
  const branch = { items: { $ref: '#' } };
  const nested = Array.from({ length: 31 }).reduce<Json>((inner) => [inner], []);
  expect(schemaProblems({ anyOf: [branch, branch] }, nested)).toEqual([{ path: '', message: TOO_SLOW }]);
});

test('content has problems exactly when another validator refuses it', () => {
  const key = fc.constantFrom('a', 'b', 'anyOf', '$ref', '~/"');
  const { value, schema } = fc.letrec<{ value: Json; schema: Json }>((tie) => {
    const one = tie('schema');
    const some = fc.array(one, { minLength: 1, maxLength: 3 });
    return {
      value: fc.oneof(
        { maxDepth: 2 },
        fc.constantFrom(0, 1, 1.5, '', 'a', 'ab', true, null),
        fc.array(tie('value'), { maxLength: 3 }),
        fc.dictionary(key, tie('value'), { maxKeys: 3, noNullPrototype: true }),
      ),
      schema: fc.oneof(
        { maxDepth: 3 },
        fc.constantFrom<Json>(
          true,
          false,
          { type: 'string' },
          { type: ['integer', 'null'] },
          { const: 'a' },
          { enum: [0, 'ab'] },
          { minimum: 1 },
          { required: ['a'] },
          { maxItems: 1 },
          { minLength: 2 },
        ),
        fc.record({ anyOf: some }),
        fc.record({ oneOf: some }),
        fc.record({ allOf: some, not: one }, { requiredKeys: [] }),
        fc.record({ if: one, else: one }),
        fc.record({ items: one, contains: one }, { requiredKeys: [] }),
        fc.record({ propertyNames: one }),
        fc.record({ dependentSchemas: fc.dictionary(key, one, { maxKeys: 2 }) }),
        fc.record({ properties: fc.dictionary(key, one, { maxKeys: 2 }), additionalProperties: one }),
      ),
    };
  });
  const ajv = new Ajv2020({ strict: false, validateSchema: false });
  fc.assert(
    fc.property(schema, fc.array(value, { minLength: 10 }), (rule, contents) => {
      const whole = { allOf: [rule] };
      const fits = ajv.compile(whole);
      for (const content of contents) expect(schemaProblems(whole, content).length === 0).toBe(fits(content));
    }),
    { seed: 15, numRuns: 80 },
  );
});
