import { expect, test } from 'vitest';
import { DRAFT, startSite } from '../web/setup.ts';
import { callCommand } from '../support/call-command.ts';
import { COMMAND, startProgram } from '../support/command.ts';
import { signIn } from '../support/inbox.ts';
import { lacks } from '../support/programs.ts';
import { scratchFolder } from '../support/scratch.ts';

async function startTerminal() {
  const dataDir = scratchFolder();
  const site = await startSite({ dataDir });
  const launch = {
    cwd: scratchFolder(),
    env: { HUMAN_GATE_DATA_DIR: dataDir, HUMAN_GATE_PORT: `${site.config.port}` },
  };
  const run = (args: string[], env = {}) => callCommand(args, { ...launch, env: { ...launch.env, ...env } });
  return { ...site, launch, run };
}

test('a reviewer is added, listed and revoked', async () => {
  const { run } = await startTerminal();
  const added = await run(['reviewer', 'add', 'Ana Silva', '--email', 'ana@example.com']);
  expect(added.stdout).toMatch(/hgr_\w{48}/);
  const ana = await signIn(/http\S+/.exec(added.stdout)![0]);
  const listed = await run(['reviewer', 'list', '--output', 'json']);
  expect(JSON.parse(listed.stdout)).toEqual([
    { name: 'Ana Silva', email: 'ana@example.com', addedAt: expect.any(String) },
  ]);

  await run(['reviewer', 'revoke', 'ana@example.com']);
  expect((await ana.get('')).status).toBe(401);
  expect(await run(['reviewer', 'link', 'Ana Silva'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('There is no reviewer'),
  });
});

test('approve takes an eligible reviewer’s own secret, and shows the text as text', async () => {
  const { run, reviewer, askInbox, statusOf, gate } = await startTerminal();
  const [ana, ben] = [await reviewer('Ana'), await reviewer('Ben')];
  const id = await askInbox({ ...DRAFT, body: 'One\x1b[2J\nTwo' }, { requestedBy: 'Ben' });
  const as = (secret: string) => run(['approve', id], { HUMAN_GATE_REVIEWER_SECRET: secret });

  expect(await as('')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('HUMAN_GATE_REVIEWER_SECRET'),
  });
  expect(await as('hgr_wrong')).toMatchObject({ code: 2, stderr: expect.not.stringContaining('Pricing') });
  expect(await as(ben.secret)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('someone else has to approve'),
  });
  expect(await statusOf(id)).toBe('pending');

  expect(await as(ana.secret)).toMatchObject({
    code: 0,
    stdout: 'Approved by Ana.\n',
    stderr: expect.stringContaining('body:\n| One⟦U+001B⟧[2J\n| Two'),
  });
  expect((await gate.wait(id)).reviewers).toMatchObject([{ name: 'Ana', channel: 'inbox' }]);
});

test('through a service, edited text is approved only by its version, and a rejection carries its reason', async () => {
  const { reviewer, askInbox, url, gate } = await startSite(undefined, '/gate');
  const [ana, ben] = [await reviewer('Ana'), await reviewer('Ben')];
  const run = (...args: string[]) =>
    callCommand(['approve', ...args], {
      cwd: scratchFolder(),
      env: { HUMAN_GATE_URL: url, HUMAN_GATE_REVIEWER_SECRET: ana.secret },
    });
  const id = await askInbox(DRAFT, { quorum: 2 });
  await ben.decide(id, { choice: 'approve', edits: { subject: 'By Ben' } });

  const unseen = await run(id);
  expect(unseen).toMatchObject({ code: 2, stderr: expect.stringContaining('By Ben') });
  expect((await run(id, '--seen', '0x0123456789abcdef')).code).toBe(2);
  const approved = await run(id, '--seen', /--seen (\w+)/.exec(unseen.stderr)![1]!, '--output', 'json');
  expect(JSON.parse(approved.stdout)).toMatchObject({ id, status: 'approved' });

  const other = await askInbox();
  await run(other, '--reject', '--reason', 'Wrong price');
  expect(await gate.wait(other)).toMatchObject({ outcome: 'rejected', reason: 'Wrong price' });
});

test('a script approves over a remark only by naming it, and a late rejection stops the claim', async () => {
  const { run, reviewer, askInbox, gate } = await startTerminal();
  const [ana, ben] = [await reviewer('Ana'), await reviewer('Ben')];
  const id = await askInbox();
  await ben.decide(id, { choice: 'comment', reason: 'wrong price' });
  const approve = (...flags: string[]) =>
    run(['approve', id, ...flags], { HUMAN_GATE_REVIEWER_SECRET: ana.secret });
  for (const flags of [[], [], ['--confirm', 'c2']])
    expect(await approve(...flags)).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/> wrong price\s+.*--confirm c1/),
    });
  expect(await approve('--confirm', 'c1')).toMatchObject({ code: 0, stdout: 'Approved by Ana.\n' });
  expect(await approve('--reject')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('it is now stopped'),
  });
  await expect(gate.claim(id, DRAFT)).rejects.toMatchObject({ code: 'not-approved' });
});

/** Runs a command on a terminal, and types each answer once its prompt has appeared. */
const AT_A_TERMINAL = `
import os, pty, sys
secret, command = sys.argv[1], sys.argv[2:]
pid, terminal = pty.fork()
if pid == 0:
    os.execv(command[0], command)
seen = b''
for prompt, answer in [(b'secret: ', secret), (b'text? [y/N] ', 'y'), (b'anyway? [y/N] ', 'y'), (b'Approved by', '')]:
    while prompt not in seen:
        seen += os.read(terminal, 4096)
    if answer:
        os.write(terminal, answer.encode() + b'\\r')
os.waitpid(pid, 0)
sys.stdout.buffer.write(seen)
`;

test.skipIf(lacks('python'))(
  'at a terminal it asks for the secret unseen, then for a yes, and another after a remark',
  async () => {
    const { launch, reviewer, askInbox, statusOf } = await startTerminal();
    const { secret } = await reviewer('Ana');
    const id = await askInbox();
    await (await reviewer('Ben')).decide(id, { choice: 'comment', reason: 'wrong price' });
    const { stdout } = await startProgram(
      'python3',
      ['-c', AT_A_TERMINAL, secret, process.execPath, COMMAND, 'approve', id],
      launch,
    ).exited;
    expect(stdout).toMatch(/40% off[^]*Approve this text\?[^]*> wrong price[^]*Approve anyway\?/);
    expect(stdout).not.toContain(secret);
    expect(await statusOf(id)).toBe('approved');
  },
);
