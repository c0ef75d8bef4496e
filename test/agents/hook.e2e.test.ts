import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { freePort } from '../support/free-port.ts';
import { scratchFolder } from '../support/scratch.ts';
import { startDeskService } from './desk.ts';
import { denial, eventFor, RISKY, startHook } from './hook-call.ts';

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
    /node_modules\/unbash\/|src\/(cli\/hook|agents\/hook|tools\/(read-input|risk)|gate\/(errors|content\/(exact-json|pointer)|time\/duration|text\/(encoding|format)))/;
  expect(bundled).toContain('dist/src/cli/hook/run-hook.js');
  expect(bundled.filter((path) => !light.test(path))).toEqual([]);
});
