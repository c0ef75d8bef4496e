import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { createGate } from '../../dist/src/index.js';
import { startSandbox } from '../../dist/src/sandbox/index.js';
import { freePort } from '../../test/support/free-port.ts';
import { storeArgument, timed } from '../measure.ts';

const SIZE = 250_000;
const fill = (piece: (n: number) => string, size = SIZE): string =>
  Array.from({ length: size }, (_, n) => piece(n))
    .join('')
    .slice(0, size);

/** Content at the size limit that is slow to check, draw or compare. Each is followed by an unrelated revision. */
const SLOW: ((round: string) => string | object)[] = [
  (round) => fill((n) => `${round}${n} `),
  (round) => fill(() => `[${round}](<a href="`),
  (round) => fill(() => `&\u202e${round}`, SIZE / 2),
  (round) => ({ subject: round, html: fill(() => `<div><b ${round}>`) }),
  (round) => ({
    subject: round,
    html: fill((n) => `<p>${round}${n} <a href="https://a.example">b.example</a></p>`),
  }),
  (round) =>
    Object.fromEntries(
      Array.from({ length: 1000 }, (_, field) => [`f${field}`, fill((n) => `${round}${n} `, 240)]),
    ),
];

// The service has a process of its own, so only its delays are measured.
const cwd = storeArgument();
const sandbox = await startSandbox({
  timing: { ackMs: 60_000, triggerMs: 60_000, rateLimitSpeed: Infinity },
});
const [port, apiKey] = [await freePort(), crypto.randomUUID()];
const env = {
  ...process.env,
  ...sandbox.env,
  HUMAN_GATE_PORT: `${port}`,
  HUMAN_GATE_API_KEYS: `bench:${apiKey}`,
  SLACK_POSTS_PER_SECOND: '1000',
};
const command = fileURLToPath(new URL('../../dist/src/cli/main.js', import.meta.url));
const service = spawn(process.execPath, [command, 'serve'], {
  cwd,
  env,
  stdio: ['ignore', 'pipe', 'ignore'],
});
process.once('exit', () => service.kill('SIGKILL'));
await once(service.stdout, 'data');

const { slack } = sandbox;
const gate = createGate({ url: `http://127.0.0.1:${port}`, apiKey });
await gate.open('A small draft.', 'all', '#escalations');
const small = await slack.waitForMessage({ channel: 'escalations', button: 'Edit' });
await slack.waitForSockets(1);

let slowest = 0;
let finished = false;
async function keepClicking(): Promise<void> {
  for (let clicks = 0; !finished && clicks < 20_000; clicks++) {
    slowest = Math.max(slowest, await timed(() => slack.person('ben').click(small, 'Reject')));
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
}
const clicking = keepClicking();

for (const [kind, draft] of SLOW.entries()) {
  let revises: string | undefined;
  for (const round of ['a', 'b']) {
    const title = `slow ${kind} ${round}`;
    revises = (await gate.open(draft(round), 'all', '#outreach-review', { title, revises })).id ?? undefined;
    const card = await slack.waitForMessage({ text: title, button: 'Edit' });
    await slack.person('ana').click(card, 'Edit');
    if (round === 'b') await slack.person('ana').click(card, 'Approve');
  }
  await gate.wait(revises ?? '');
}
finished = true;
await clicking;
console.log(JSON.stringify(slowest));
process.exit(0);
