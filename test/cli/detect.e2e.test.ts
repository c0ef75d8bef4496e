import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { callCommand } from '../support/call-command.ts';
import { runCommand } from '../support/command.ts';
import { scratchFolder } from '../support/scratch.ts';

const line = (text: string, tool = 'shell') => `${JSON.stringify({ tool, text })}\n`;
const resultsOf = (stdout: string) =>
  stdout
    .trim()
    .split('\n')
    .map((result) => JSON.parse(result));

test('prints one result for each action on standard input', async () => {
  const input = line('ls') + line('git push') + line('os.remove("a")', 'python');
  const { code, stdout } = await runCommand(['detect'], { cwd: scratchFolder(), input });

  expect(code).toBe(0);
  expect(resultsOf(stdout)).toEqual([
    { categories: [], reasons: [] },
    { categories: ['git-push'], reasons: ['Pushes to a remote: git push'] },
    { categories: ['file-deletion'], reasons: ['Deletes files: os.remove(a)'] },
  ]);
});

test('a bad line is named and opaque, even with that category off, and the rest are still read', async () => {
  const input = `${line('ls')}\nls -la\nnull\n${line('a', 'ruby')}${line('git push')}`;
  const { code, stdout, stderr } = await callCommand(['detect', '--categories', '-opaque'], {
    cwd: scratchFolder(),
    input,
  });

  expect(code).toBe(1);
  expect(resultsOf(stdout).map((result) => result.categories.join())).toEqual([
    '',
    'opaque',
    'opaque',
    'opaque',
    'git-push',
  ]);
  expect(stderr).toMatch(/^Line 3: Not JSON.*\nLine 4: .*\nLine 5: .*"tool"/);
});

test('reads a file saved on Windows, applies a rules file, and with --check exits 2', async () => {
  const cwd = scratchFolder();
  const actions = `\ufeff${line('ls')}${line('make deploy \u001b[2J')}`.replaceAll('\n', '\r\n');
  writeFileSync(join(cwd, 'actions.jsonl'), Buffer.from(actions, 'utf16le'));
  writeFileSync(
    join(cwd, 'rules.json'),
    '[{"category": "deploy", "command": "make deploy", "reason": "Deploys"}]',
  );
  const { code, stdout } = await callCommand(['detect', 'actions.jsonl', '--check', '--output', 'text'], {
    cwd,
    env: { HUMAN_GATE_RISK_RULES: 'rules.json' },
  });

  expect(code).toBe(2);
  expect(stdout).toBe('1: harmless\n2: deploy\n   Deploys: make deploy ⟦U+001B⟧[2J\n');
});

test('a misspelt category stops it before any action is called harmless', async () => {
  const { code, stdout, stderr } = await callCommand(['detect'], {
    cwd: scratchFolder(),
    env: { HUMAN_GATE_RISK_CATEGORIES: 'gitpush' },
    input: line('git push'),
  });

  expect(code).toBe(1);
  expect(stdout).not.toContain('"categories"');
  expect(stderr).toContain('HUMAN_GATE_RISK_CATEGORIES: "gitpush" is not a risk category');
});
