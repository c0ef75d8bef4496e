import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { detectRisk } from '../../../src/tools/risk/index.ts';
import { loadDetector } from '../../../src/tools/risk/load-detector.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { sample } from './labelled-actions.ts';

function rulesFile(content: unknown) {
  const path = join(scratchFolder(), 'rules.json');
  writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content));
  return path;
}

test('agrees with detectRisk, also while parsers are still loading', async () => {
  const detect = await loadDetector({});
  expect(await Promise.all(sample.map(detect))).toEqual(sample.map((action) => detectRisk(action)));
});

test.each([
  ['', ['file-deletion', 'git-push']],
  [' Git-Push, opaque ', ['git-push']],
  ['-git-push', ['file-deletion']],
])('HUMAN_GATE_RISK_CATEGORIES=%j finds %j', async (setting, categories) => {
  const detect = await loadDetector({ HUMAN_GATE_RISK_CATEGORIES: setting });
  expect(await detect({ tool: 'shell', text: 'rm a; git push' })).toMatchObject({ categories });
});

test.each([
  ['sudo /usr/bin/make -j2 deploy-prod', ['deploy']],
  ['make deploy --dry-run', []],
  ['make test', []],
  ['echo make deploy', []],
  ['python3 -c "from stripe import Refund as R; R.create()"', ['external-send', 'money']],
  ['python3 -c "stripe.Refund.list()"', []],
])('a rules file makes %j %j', async (text, categories) => {
  const detect = await loadDetector({
    HUMAN_GATE_RISK_RULES: rulesFile([
      { category: 'deploy', command: 'make deploy*', unless: '-n --dry-run' },
      { category: 'money', call: 'stripe.*.create' },
    ]),
  });
  expect(await detect({ tool: 'shell', text })).toMatchObject({ categories });
});

test.each([
  ['[{', 'JSON'],
  [{}, 'must be a JSON array'],
  [[null], 'Rule 1 must be an object'],
  [[{ category: 'a', comand: 'b' }], 'unknown key "comand"'],
  [[{ category: 'a', command: ['b'] }], 'needs text for "command"'],
  [[{ category: 'a' }], 'exactly one of "command" and "call"'],
  [[{ command: 'b' }], 'needs a "category"'],
])('the rules file %j is refused', async (content, message) => {
  await expect(loadDetector({ HUMAN_GATE_RISK_RULES: rulesFile(content) })).rejects.toMatchObject({
    code: 'invalid-config',
    message: expect.stringContaining(message),
  });
});

test('a missing rules file is refused', async () => {
  const path = join(scratchFolder(), 'none.json');
  await expect(loadDetector({ HUMAN_GATE_RISK_RULES: path })).rejects.toThrow(path);
});
