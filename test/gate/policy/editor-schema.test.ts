import { readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { z } from 'zod';
import { PolicyDocument } from '../../../src/gate/policy/document.ts';

const schema = z.toJSONSchema(PolicyDocument, { io: 'input', target: 'draft-7' });

test('the shipped schema is that of the document; vitest -u writes it again', async () => {
  await expect(`${JSON.stringify(schema, undefined, 2)}\n`).toMatchFileSnapshot(
    '../../../schemas/policy.v1.json',
  );
});

test('an editor accepts the example, and marks a misspelt key', () => {
  const isValid = new Ajv().compile(schema);
  const example = readFileSync('examples/policy/sales.yaml', 'utf8');
  expect(isValid(parse(example))).toBe(true);
  expect(isValid(parse(example.replace('approvers', 'aprovers')))).toBe(false);
});
