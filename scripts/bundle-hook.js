// The hook runs before every tool call, and Node takes longer to load it as some forty ES modules than to start.
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { buildSync } from 'esbuild';

const target = 'dist/src/cli/hook/hook.cjs';
const licence = readFileSync(new URL('../LICENSE', import.meta.resolve('unbash')), 'utf8');

const { outputFiles } = buildSync({
  entryPoints: ['dist/src/cli/hook/entry.js'],
  bundle: true,
  platform: 'node',
  format: 'cjs',
  // Loaded only by a call that needs them.
  external: ['./ask-person.js', 'acorn', '@sveltejs/acorn-typescript', '@lezer/python'],
  banner: { js: `/* Includes unbash.\n\n${licence}*/` },
  write: false,
});
// A hook that starts during a build finds a whole file.
writeFileSync(`${target}.${process.pid}`, outputFiles[0].contents);
renameSync(`${target}.${process.pid}`, target);
