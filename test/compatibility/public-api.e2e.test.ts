import { readFileSync } from 'node:fs';
import { Command } from 'commander';
import { expect, test } from 'vitest';
import { COMMANDS } from '../../src/cli/command-table.ts';
import { startService } from '../support/service.ts';

function exportedNames() {
  const { exports } = JSON.parse(readFileSync('package.json', 'utf8'));
  return Object.entries<string>(exports)
    .filter(([, file]) => file.endsWith('.js'))
    .flatMap(([subpath, file]) => {
      const declarations = readFileSync(file.replace(/\.js$/, '.d.ts'), 'utf8');
      const listed = [...declarations.matchAll(/^export (?:type )?\{([^}]*)\}/gm)].flatMap(([, names]) =>
        names!.split(','),
      );
      const declared = [
        ...declarations.matchAll(/^export (?:declare )?(?:function|const|class|interface|type) (\w+)/gm),
      ].map(([, name]) => name!);
      return [...listed, ...declared]
        .flatMap((name) => name.trim().split(' ').at(-1) || [])
        .map((name) => `export human-gate${subpath.slice(1)} ${name}`);
    });
}

function usageOf(command: Command, path: string): string[] {
  return [
    `command ${path} ${command.registeredArguments.map((one) => (one.required ? `<${one.name()}>` : `[${one.name()}]`)).join(' ')}`.trim(),
    ...command.options.map((option) => `flag ${path} ${option.long}`),
    ...command.commands.flatMap((child) => usageOf(child, `${path} ${child.name()}`)),
  ];
}

async function commandsAndFlags() {
  const usages = Object.values(COMMANDS)
    .flatMap(Object.keys)
    .map(async (name) => {
      const command = new Command(name).enablePositionalOptions();
      const parent = new Command().enablePositionalOptions().addCommand(command);
      (await import(`../../src/cli/commands/${name}.ts`)).define(parent.commands[0]);
      return usageOf(command, name);
    });
  return (await Promise.all(usages)).flat();
}

async function routes() {
  const { url } = await startService({});
  const { paths } = await (await fetch(`${url}/openapi.json`)).json();
  return Object.entries<object>(paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => `route ${method.toUpperCase()} ${path}`),
  );
}

// A line may be added here (vitest -u). Once released, none may go.
test('the exports, commands, flags and routes are those on record', async () => {
  const surface = new Set([...exportedNames(), ...(await commandsAndFlags()), ...(await routes())]);
  await expect(`${[...surface].toSorted().join('\n')}\n`).toMatchFileSnapshot('fixtures/public-api.txt');
});
