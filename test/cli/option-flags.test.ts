import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { expect, test } from 'vitest';
import { addOptionFlags, optionsFrom } from '../../src/cli/review/option-flags.ts';
import { scratchFolder } from '../support/scratch.ts';

function optionsOf(...flags: string[]) {
  const command = new Command().exitOverride().configureOutput({ writeErr: () => {} });
  return optionsFrom(addOptionFlags(command).parse(flags, { from: 'user' }).opts());
}

test('--link takes a label before the address, or the address alone', () => {
  const url = 'https://help.example/?next=https://crm.example';
  expect(optionsOf('--link', `Q=4 ticket=${url}`, '--link', url).links).toEqual([
    { label: 'Q=4 ticket', url },
    { label: 'Link', url },
  ]);
  expect(() => optionsOf('--link', 'help.example')).toThrow('Ticket=https://');
});

test('--schema takes a file, or the JSON itself', () => {
  const file = join(scratchFolder(), 'schema.json');
  writeFileSync(file, '\ufeff{"type": "string"}');
  expect(optionsOf('--schema', file).schema).toEqual({ type: 'string' });
  expect(optionsOf('--schema', '{"type": "array"}').schema).toEqual({ type: 'array' });
  expect(() => optionsOf('--schema', '{type}')).toThrow('cannot be read as JSON');
});
