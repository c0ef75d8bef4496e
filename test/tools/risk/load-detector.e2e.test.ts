import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startProgram } from '../../support/command.ts';
import { scratchFolder } from '../../support/scratch.ts';

test.each([
  ['ls | wc -l', ['unbash']],
  ['node -e 1', ['@sveltejs/acorn-typescript', 'acorn', 'unbash']],
])('for %j it loads only %j', async (text, packages) => {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, 'rules.json'), '[]');
  const built = new URL('../../../dist/src/tools/risk/load-detector.js', import.meta.url);
  writeFileSync(
    join(cwd, 'trace.mjs'),
    `import { appendFileSync } from 'node:fs';
     export function resolve(name, context, next) {
       if (!/^(\\.|file:|node:)/.test(name)) appendFileSync('packages', name + '\\n');
       return next(name, context);
     }`,
  );
  writeFileSync(
    join(cwd, 'main.mjs'),
    `import { readFileSync } from 'node:fs';
     import { register } from 'node:module';
     register('./trace.mjs', import.meta.url);
     const { loadDetector } = await import(${JSON.stringify(built)});
     await (await loadDetector({ HUMAN_GATE_RISK_RULES: 'rules.json' }))({ tool: 'shell', text: process.argv[2] });
     console.log(readFileSync('packages', 'utf8'));`,
  );
  const { stdout } = await startProgram(process.execPath, ['main.mjs', text], { cwd }).exited;

  expect([...new Set(stdout.trim().split('\n'))].sort()).toEqual(packages);
});
