import { expect, onTestFinished, test, vi } from 'vitest';
import { askAbout, deny } from '../../src/agents/hook/ask.ts';
import { assessToolUse } from '../../src/agents/hook/assess-tool-use.ts';
import { readToolUse } from '../../src/agents/hook/tool-use.ts';
import { parseHookFlags, readHookSettings } from '../../src/cli/hook/hook-settings.ts';
import { ReviewerTimeoutError } from '../../src/index.ts';
import { loadDetector } from '../../src/tools/risk/load-detector.ts';
import { deskChannel, startGate } from '../support/gate.ts';
import { scratchFolder } from '../support/scratch.ts';
import { startDesk } from './desk.ts';
import { denial, eventFor, RISKY } from './hook-call.ts';

test('when its time is up the hook withdraws, and says that nobody answered', async () => {
  const { gate, desk } = startDesk();
  const time = new AbortController();
  const asking = { channel: 'desk:reviews', approvers: undefined, timeout: 300_000, signal: time.signal };
  const risk = { categories: ['file-deletion'], reasons: [] };
  const decision = askAbout(gate, readToolUse(eventFor(RISKY)), risk, asking).catch(deny);
  const { id } = await desk.next();
  time.abort(new ReviewerTimeoutError('Nobody answered.'));
  expect({ hookEventName: 'PreToolUse', ...(await decision) }).toEqual(denial(/nobody answered/));
  expect((await gate.get(id)).status).toBe('withdrawn');
});

test('when the replies cannot be read by then, it does not say that nobody answered', async () => {
  const time = new AbortController();
  const people = deskChannel({
    async catchUp() {
      time.abort(new ReviewerTimeoutError('Nobody answered.'));
      throw new Error('down');
    },
  });
  const gate = startGate({ dataDir: scratchFolder(), channels: [people.channel] });
  const asking = { channel: 'desk:reviews', approvers: undefined, timeout: 300_000, signal: time.signal };
  const risk = { categories: ['file-deletion'], reasons: [] };
  const decision = askAbout(gate, readToolUse(eventFor(RISKY)), risk, asking).catch(deny);
  const { deadline } = await people.next();
  vi.useFakeTimers({ toFake: ['Date'], now: deadline!, shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  expect({ hookEventName: 'PreToolUse', ...(await decision) }).toEqual(denial(/before .* could be read/));
});

test.each([
  [[], 300_000],
  [['--timeout=90s'], 90_000],
  [['--timeout', '1h'], 560_000],
  [['--host-timeout', '60s'], 20_000],
])("with %j the wait ends in time for the host's limit", (flags, timeout) => {
  expect(readHookSettings(parseHookFlags(flags)).timeout).toBe(timeout);
});

test.each([
  ['--timeout 300', 'such as 90s'],
  ['--host-timeout 30s', 'over 40s'],
  ['--tool Write', 'no flag --tool'],
  ['--tools', 'needs a value'],
  ['--tools Write --tools Edit', 'given twice'],
  ['--tools Write|Edit', 'is not one'],
  ['--tools mcp__mail__.*', 'is not one'],
])('%s is refused', (flags, message) => {
  expect(() => readHookSettings(parseHookFlags(flags.split(' ')))).toThrow(message);
});

test.each<[string, object, string[]]>([
  ['Bash', { command: 'python -c "import os; os.remove(\'a\')" && git push' }, ['file-deletion', 'git-push']],
  ['Monitor', { command: 'git push' }, ['git-push']],
  ['Bash', { command: 'npx human-gate approve 0abc' }, ['gate-settings']],
  ['Bash', { command: "echo '{}' > ~/.claude/settings.json" }, ['gate-settings']],
  ['Bash', { command: 'sed -i 1d /etc/rules.json' }, ['gate-settings']],
  ['Edit', { file_path: '.claude/settings.local.json' }, ['gate-settings']],
  ['Write', { file_path: '../etc/rules.json' }, ['gate-settings']],
  ['mcp__mail__send', {}, ['named-tool']],
  ['mcp__mailbox__read', { command: 'rm a' }, []],
  ['Read', { file_path: '.claude/settings.json' }, []],
  ['Write', { file_path: 'notes.md', content: 'rm -rf /' }, []],
])('%s with %j is weighed as %j', async (tool_name, input, categories) => {
  const watchlist = {
    tools: ['mcp__mail__*'],
    files: ['/etc/rules.json'],
    loadDetector: () => loadDetector({}),
  };
  expect((await assessToolUse(readToolUse(eventFor(input, { tool_name })), watchlist)).categories).toEqual(
    categories,
  );
});
