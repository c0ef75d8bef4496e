// The hook runs before every tool call, and Node takes longer to load it as some forty ES modules than to start.
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { resolve, relative, dirname } from 'node:path';
import { build } from 'esbuild';

const target = 'dist/src/cli/hook/hook.cjs';
const licence = readFileSync(new URL('../LICENSE', import.meta.resolve('unbash')), 'utf8');

/** What only some calls need stays outside, and is imported as it was built. */
const onDemand = {
  name: 'on-demand',
  setup: (bundler) =>
    bundler.onResolve(
      { filter: /\/(ask-person|read-python|read-javascript)\.js$/ },
      ({ path, resolveDir }) => ({
        path: `./${relative(dirname(target), resolve(resolveDir, path)).replaceAll('\\', '/')}`,
        external: true,
      }),
    ),
};

const { outputFiles } = await build({
  entryPoints: ['dist/src/cli/hook/entry.js'],
  bundle: true,
  platform: 'node',
  format: 'cjs',
  plugins: [onDemand],
  banner: { js: `/* Includes unbash.\n\n${licence}*/` },
  write: false,
});
// A hook that starts during a build finds a whole file.
writeFileSync(`${target}.${process.pid}`, outputFiles[0].contents);
renameSync(`${target}.${process.pid}`, target);
