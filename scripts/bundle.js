// Runs after tsc, and joins groups of its modules into one file each.
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { resolve, relative, dirname } from 'node:path';
import { build } from 'esbuild';

const HOOK = 'dist/src/cli/hook/hook.cjs';
const licence = readFileSync(new URL('../LICENSE', import.meta.resolve('unbash')), 'utf8');

/** Leaves a file out of a bundle in `folder`, which then imports it. */
const outside = (folder, file) => ({
  path: `./${relative(folder, file).replaceAll('\\', '/')}`,
  external: true,
});

/** What only some calls need stays outside, and is imported as it was built. */
const onDemand = {
  name: 'on-demand',
  setup: (bundler) =>
    bundler.onResolve({ filter: /\/(ask-person|read-python|read-javascript)\.js$/ }, ({ path, resolveDir }) =>
      outside(dirname(HOOK), resolve(resolveDir, path)),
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

/**
 * What the main entry loads at once and may hold twice. A module with a class or with state cannot be among these,
 * because the rest of the package imports the original.
 */
const COPIED = [
  'agents/call-content',
  'agents/guard',
  'agents/review-call',
  'app/create-gate',
  'gate/content/attachments',
  'gate/content/content',
  'gate/content/decode-bytes',
  'gate/content/feedback/apply',
  'gate/content/json',
  'gate/content/pointer',
  'gate/content/structure',
  'gate/level',
  'gate/review/result',
  'gate/service/closable-gate',
  'gate/service/full-checks',
  'gate/service/gate-methods',
  'gate/service/stand-in',
  'gate/text/format',
].map((name) => resolve(`src/${name}.ts`));

/** A class, or a value that can change, at a module's top level. A remembered import is the same in every copy. */
const UNCOPYABLE =
  /^(?:export )?(?:class |let (?!\w+: Promise<typeof import)|const [^=]+= (?:new |Symbol\()).*/m;
for (const source of COPIED) {
  const [line] = UNCOPYABLE.exec(readFileSync(source, 'utf8')) ?? [];
  if (line) throw new Error(`${source} is copied into the main entry, so it cannot hold: ${line}`);
}

const builtName = (source) => source.replace(/\.ts$/, '.js');

const othersAsBuilt = (entry) => ({
  name: 'others-as-built',
  setup: (bundler) =>
    bundler.onResolve({ filter: /^\./ }, ({ path, resolveDir }) => {
      const source = resolve(resolveDir, path);
      return COPIED.includes(source) ? undefined : outside(dirname(entry), builtName(source));
    }),
});

// Each module adds about 3% to an agent's start-up. These are made from the source, since tsc may leave an old bundle in place.
for (const entry of ['src/index.ts', 'src/app/default-gate.ts']) {
  const options = { platform: 'node', format: 'esm', packages: 'external', plugins: [othersAsBuilt(entry)] };
  writeAtomically(`dist/${builtName(entry)}`, await bundle(resolve(entry), options));
}

// File review's page is opened from disk, so it cannot import and holds its script inline. Inside a script element
// `</script` and `<!--` have a meaning to the HTML parser, and esbuild escapes only the first.
const page = await bundle('dist/src/tools/file-review/page/browser/main.js', { format: 'esm' });
writeAtomically('dist/src/tools/file-review/page/script.js', page.replaceAll('<!--', String.raw`\x3c!--`));
