import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';

const CORE = [
  'src/gate',
  'src/channels',
  'src/bot',
  'src/pages',
  'src/http',
  'src/checks',
  'src/agents',
  'queue',
];
const MAY_IMPORT: Record<string, string[]> = {
  'src/gate': [],
  'src/channels': ['src/gate', 'src/pages'],
  'src/bot': ['src/gate', 'src/channels'],
  'src/pages': ['src/gate'],
  'src/http': ['src/gate', 'src/pages'],
  'src/checks': ['src/gate'],
  'src/agents': ['src/gate', 'src/checks'],
  queue: ['src/gate'],
  'src/app': CORE,
  'src/cli': [...CORE, 'src/app', 'src/sandbox', 'src/index.ts'],
  'src/sandbox': [],
  'src/index.ts': [...CORE, 'src/app'],
};

const sources = ['src', 'queue'].flatMap((root) =>
  readdirSync(root, { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.ts'))
    .map((file) => join(root, file)),
);
const layerOf = (file: string) =>
  file.startsWith('queue/') ? 'queue' : file.split('/').slice(0, 2).join('/');
const importsOf = (file: string) =>
  [...readFileSync(file, 'utf8').matchAll(/(?:\bfrom |\bimport\(|^import )'([^']+)'/gm)].map(
    (match) => match[1]!,
  );

test('each folder imports only the folders that it may', () => {
  const breaches = sources.flatMap((file) =>
    importsOf(file)
      .filter((target) => target.startsWith('.'))
      .map((target) => layerOf(join(dirname(file), target)))
      .filter((layer) => layer !== layerOf(file) && !MAY_IMPORT[layerOf(file)]?.includes(layer))
      .map((layer) => `${file} imports ${layer}`),
  );
  expect(breaches).toEqual([]);
});

test('the rules touch no network, disk or environment', () => {
  const breaches = sources
    .filter((file) => layerOf(file) === 'src/gate')
    .filter(
      (file) =>
        /process\.env|\bfetch\(/.test(readFileSync(file, 'utf8')) ||
        importsOf(file).some((target) => /^node:(fs|net|http|https|child_process|dns|tls)\b/.test(target)),
    );
  expect(breaches).toEqual([]);
});
