// Runs after tsc, and joins two groups of its modules into one file each.
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { resolve, relative, dirname } from 'node:path';
import { build } from 'esbuild';

const HOOK = 'dist/src/cli/hook/hook.cjs';
const licence = readFileSync(new URL('../LICENSE', import.meta.resolve('unbash')), 'utf8');

/** What only some calls need stays outside, and is imported as it was built. */
const onDemand = {
  name: 'on-demand',
  setup: (bundler) =>
    bundler.onResolve(
      { filter: /\/(ask-person|read-python|read-javascript)\.js$/ },
      ({ path, resolveDir }) => ({
        path: `./${relative(dirname(HOOK), resolve(resolveDir, path)).replaceAll('\\', '/')}`,
        external: true,
      }),
    ),
};

async function bundle(entry, options) {
  const { outputFiles } = await build({ entryPoints: [entry], bundle: true, write: false, ...options });
  return outputFiles[0].text;
}

/** A command that starts during a build finds a whole file. */
function writeAtomically(path, text) {
  writeFileSync(`${path}.${process.pid}`, text);
  renameSync(`${path}.${process.pid}`, path);
}

// The hook runs before every tool call, and Node takes longer to load it as some forty ES modules than to start.
const hook = await bundle('dist/src/cli/hook/entry.js', {
  platform: 'node',
  format: 'cjs',
  plugins: [onDemand],
  banner: { js: `/* Includes unbash.\n\n${licence}*/` },
});
writeAtomically(HOOK, hook);

// File review's page is opened from disk, so it cannot import and holds its script inline. Inside a script element
// `</script` and `<!--` have a meaning to the HTML parser, and esbuild escapes only the first.
const page = await bundle('dist/src/tools/file-review/page/browser/main.js', { format: 'esm' });
writeAtomically('dist/src/tools/file-review/page/script.js', page.replaceAll('<!--', String.raw`\x3c!--`));
