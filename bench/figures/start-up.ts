import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { median, sized } from '../measure.ts';

const built = (path: string): URL => new URL(`../../dist/src/${path}`, import.meta.url);
const HARMLESS = JSON.stringify({
  session_id: 's',
  tool_use_id: 't',
  cwd: '.',
  hook_event_name: 'PreToolUse',
  tool_name: 'Bash',
  tool_input: { command: 'git status && npm test' },
});

/** Each against an empty program of its own module kind. They take turns, so that a slow moment falls on all alike. */
export function measureStartUp(cwd: string): { levelNone: number; hook: number } {
  const emptyScript = join(cwd, 'empty.cjs');
  writeFileSync(emptyScript, '');
  const runs = [
    ['--input-type=module', '-e', ''],
    [
      '--input-type=module',
      '-e',
      `await (await import('${built('index.js').href}')).humanGate('Hi', 'none')`,
    ],
    [emptyScript],
    // The file that `hook setup` names.
    [fileURLToPath(built('cli/hook/hook.cjs'))],
  ].map((args) => ({ args, times: [] as number[] }));

  for (let round = 0; round < sized(41, 15); round++) {
    for (const { args, times } of runs) {
      const start = performance.now();
      const { status, stdout } = spawnSync(process.execPath, args, {
        cwd,
        input: HARMLESS,
        encoding: 'utf8',
      });
      times.push(performance.now() - start);
      if (status !== 0 || stdout !== '') throw new Error(`node ${args.join(' ')} did not pass in silence.`);
    }
  }
  const [bareModule = NaN, levelNone = NaN, bareScript = NaN, hook = NaN] = runs.map(({ times }) =>
    median(times),
  );
  return { levelNone: levelNone / bareModule, hook: hook / bareScript };
}
