import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { askAbout, deny } from '../../src/agents/hook/ask.ts';
import { assessToolUse } from '../../src/agents/hook/assess-tool-use.ts';
import { readToolUse } from '../../src/agents/hook/tool-use.ts';
import { parseHookFlags, readHookSettings } from '../../src/cli/hook/hook-settings.ts';
import { ReviewerTimeoutError } from '../../src/index.ts';
import { loadDetector } from '../../src/tools/risk/load-detector.ts';
import { freePort } from '../support/free-port.ts';
import { deskChannel, startGate } from '../support/gate.ts';
import { scratchFolder } from '../support/scratch.ts';
import { startDesk, startDeskService } from './desk.ts';
import { eventFor, startHook } from './hook-call.ts';

const RISKY = { command: 'rm -rf build src', description: 'Clean up', timeout: 5000 };
const denial = (reason: RegExp) => ({
  hookEventName: 'PreToolUse',
  permissionDecision: 'deny',
  permissionDecisionReason: expect.stringMatching(new RegExp(`${reason.source}[^]*ask your user`)),
});

test('an edited command is allowed once, with the edit, and the audit says what it was', async () => {
  const { env, approve, runtime } = await startDeskService();
  const event = eventFor(RISKY);
  const [decision, view] = await Promise.all([
    startHook(event, [], env).decision(),
    approve({ command: 'rm -rf build' }),
  ]);
  expect(view).toMatchObject({
    title: 'Bash: file-deletion',
    content: { tool: 'Bash', directory: '/project', command: RISKY.command },
    context: expect.stringContaining('Clean up'),
  });
  expect(decision).toMatchObject({
    permissionDecision: 'allow',
    additionalContext: expect.stringContaining('"rm -rf build"'),
  });
  expect(decision.updatedInput).toEqual({ ...RISKY, command: 'rm -rf build' });
  expect(await startHook(event, [], env).decision()).toEqual(denial(/did not run again/));

  const audit = await runtime.desk.history(view.id);
  expect(audit[0]?.data).toMatchObject({
    title: 'Bash: file-deletion',
    findings: [{ detail: `Deletes files: ${RISKY.command}` }],
  });
  expect(audit.map(({ type }) => type)).toEqual(expect.arrayContaining(['edited', 'decided', 'claimed']));
});

test('a rejected command stays rejected under a new id and a new description', async () => {
  const { env, reject, desk } = await startDeskService();
  const [first] = await Promise.all([startHook(eventFor(RISKY), [], env).decision(), reject('Keep src')]);
  expect(first).toEqual(denial(/rejected it.\nReason: Keep src/));
  const again = eventFor({ ...RISKY, description: 'Only tidying', timeout: 9000 });
  expect(await startHook(again, [], env).decision()).toEqual(first);
  expect(desk.presented).toHaveLength(1);
});

test('code inside a command is read by the built hook too', async () => {
  const { env, reject } = await startDeskService();
  const command = `python -c "import os; os.remove('a')"; node -e "fetch('https://a.example', {method: 'PUT'})"`;
  const [, view] = await Promise.all([startHook(eventFor({ command }), [], env).decision(), reject()]);
  expect(view.title).toBe('Bash: external-http-write, file-deletion');
});

test('a named MCP tool waits for a person, and a killed hook picks its review up again', async () => {
  const { env, desk } = await startDeskService();
  const input = { to: 'sam@client.example', description: 'Pricing' };
  const start = () => startHook(event, ['--tools', 'mcp__mail__*'], env);
  const event = eventFor(input, { tool_name: 'mcp__mail__send' });
  const killed = start();
  const view = await desk.next();
  await killed.stop('SIGKILL');
  const second = start();
  await desk.answer(view, 'Ana', { verdict: 'approve' });
  expect(view.content).toEqual({ tool: 'mcp__mail__send', ...input });
  expect(await second.decision()).toMatchObject({ permissionDecision: 'allow', updatedInput: input });
  expect(desk.presented).toHaveLength(1);
});

test('a hook that is stopped denies and withdraws', async () => {
  const { env, desk, client } = await startDeskService();
  const hook = startHook(eventFor(RISKY), [], env);
  const { id } = await desk.next();
  await hook.stop();
  expect(await hook.decision()).toEqual(denial(/was withdrawn/));
  expect((await client().get(id)).status).toBe('withdrawn');
});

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

test('a dead channel and a dead store each deny, with their own reason', async () => {
  const redis = { REDIS_URL: `redis://127.0.0.1:${await freePort()}` };
  const hooks = [startHook(eventFor(RISKY), ['--channel', '#ops']), startHook(eventFor(RISKY), [], redis)];
  expect(await Promise.all(hooks.map((hook) => hook.decision()))).toEqual([
    denial(/no reviewer could be asked/),
    denial(/gate failed[^]*Redis/),
  ]);
});

test('a .env in the working folder changes nothing, unless it is named', async () => {
  const { env, reject } = await startDeskService();
  const cwd = scratchFolder();
  const lines = Object.entries({ ...env, HUMAN_GATE_RISK_CATEGORIES: 'git-push' }).map((pair) =>
    pair.join('='),
  );
  writeFileSync(join(cwd, '.env'), `\ufeff${lines.join('\r\n')}`);
  const unnamed = startHook(eventFor(RISKY), ['--channel', 'desk:reviews'], {}, cwd);
  expect(await unnamed.decision()).toEqual(denial(/no reviewer could be asked/));
  const [named] = await Promise.all([
    startHook(eventFor(RISKY), ['--settings', '.env'], {}, cwd).decision(),
    reject(),
  ]);
  expect(named).toEqual(denial(/rejected/));
});

test.each<[string, string | Buffer, string[], string]>([
  ['no input', '', [], 'not JSON'],
  ['bytes that are no text', Buffer.from([0xc3, 0x28, 0x01]), [], 'not UTF-8'],
  ['another event', eventFor(RISKY, { hook_event_name: 'Stop' }), [], 'not a PreToolUse event'],
  ['a Bash call with no command', eventFor({}), [], 'no command'],
  ['a timeout of 0', eventFor(RISKY), ['--timeout', '0'], 'cannot be 0'],
  ['an unknown category', eventFor({ command: 'ls' }), ['--categories', 'pushes'], 'not a risk category'],
  ['a missing settings file', eventFor(RISKY), ['--settings', 'gone.env'], 'no such file'],
])('%s blocks the call with exit code 2', async (_, input, flags, cause) => {
  const { code, stdout, stderr } = await startHook(input, flags).exited;
  expect([code, stdout]).toEqual([2, '']);
  expect(stderr).toMatch(new RegExp(`${cause}[^]*ask your user`));
});

test('a harmless call prints nothing and loads no store, channel, zod or commander', async () => {
  const folder = scratchFolder();
  const env = { NODE_V8_COVERAGE: folder };
  const { code, stdout, stderr } = await startHook(eventFor({ command: 'npm test | tail' }), [], env).exited;
  expect([code, stdout, stderr]).toEqual([0, '', '']);
  const { result } = JSON.parse(readFileSync(join(folder, readdirSync(folder)[0]!), 'utf8'));
  const loaded = (result as { url: string }[]).map(({ url }) => url).filter((url) => url.startsWith('file:'));
  expect(loaded.map((url) => basename(url)).sort()).toEqual(['hook.cjs', 'main.js']);
  const bundle = readFileSync(new URL(loaded.find((url) => url.endsWith('.cjs'))!), 'utf8');
  const bundled = [...bundle.matchAll(/^\/\/ (\S+\.[cm]?js)$/gm)].map(([, path]) => path!);
  const light =
    /node_modules\/unbash\/|src\/(cli\/(read-input|hook)|agents\/hook|checks\/actions|gate\/(errors|duration|decode-text|clip|single-quoted))/;
  expect(bundled).toContain('dist/src/cli/hook/run-hook.js');
  expect(bundled.filter((path) => !light.test(path))).toEqual([]);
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
