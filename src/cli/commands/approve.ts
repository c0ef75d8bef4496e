import { randomUUID } from 'node:crypto';
import { createInterface } from 'node:readline';
import { Writable } from 'node:stream';
import type { Command } from 'commander';
import { readCoreSettings } from '../../app/core-settings.ts';
import type { Answer } from '../../gate/channel.ts';
import { InvalidConfigError } from '../../gate/errors.ts';
import type { Refusal } from '../../gate/review/events.ts';
import { versionOf } from '../../gate/service/links.ts';
import { reviewAsText } from '../../present/plain-text.ts';
import { answerAtService, answerAtTerminal, type Decision } from '../../web/inbox/terminal-routes.ts';
import { EXIT, outputOption, printAs, printJson, tell, type OutputFlags } from '../output.ts';
import { withStore } from '../with-store.ts';

interface Flags extends OutputFlags {
  reject?: boolean;
  reason?: string;
  seen?: string;
}

const SECRET = 'HUMAN_GATE_REVIEWER_SECRET';

export function define(command: Command): void {
  command
    .argument('<id>', 'a review that waits in the inbox')
    .option('--reject', 'reject it instead')
    .option('--reason <text>', 'why it is rejected, or approved over a blocking finding')
    .option('--seen <version>', 'decide only if the text is still this version')
    .addOption(outputOption())
    .addHelpText('after', `\nIt asks for your reviewer secret, or reads it from ${SECRET}.`)
    .action(async (given: string, flags: Flags) => {
      const id = given.trim().toLowerCase();
      const { HUMAN_GATE_URL: url } = readCoreSettings();
      const secret = await readSecret();
      if (url) return decide(flags, (decision) => answerAtService(url, secret, id, decision));
      await withStore(({ desk }) =>
        decide(flags, (decision) => answerAtTerminal(desk, secret, id, decision)),
      );
    });
}

async function readSecret(): Promise<string> {
  const secret =
    process.env[SECRET]?.trim() ||
    (process.stdin.isTTY && (await askAtTerminal('Reviewer secret: ', { secret: true })));
  if (secret) return secret;
  throw new InvalidConfigError(
    `Deciding takes your own reviewer secret. Run this in a terminal, or set ${SECRET}.`,
  );
}

async function decide(flags: Flags, ask: (decision?: Decision) => Promise<Answer>): Promise<void> {
  const { reject, reason, seen, output } = flags;
  function refuse(error: Refusal | { code: 'unconfirmed'; message: string }): void {
    process.exitCode = EXIT.refused;
    if (output === 'json') printJson({ error });
    tell(`Nothing was decided. ${error.message}`);
  }

  const before = await ask();
  if (!before.accepted) return refuse(before.refusal);
  const { view } = before;
  const version = versionOf(view);
  tell(`${reviewAsText(view)}\n\nReview ${view.id}, version ${version}`);

  // Once the draft has been edited, the id no longer identifies the text, so a script must pass --seen.
  const unseen =
    seen === undefined ? !process.stdin.isTTY && !reject && view.editors.length > 0 : seen !== version;
  if (unseen)
    return refuse({
      code: 'stale',
      message: `The text may have changed since you saw it. Read it above, then pass --seen ${version}`,
    });
  if (
    process.stdin.isTTY &&
    !/^y(es)?$/i.test(await askAtTerminal(`${reject ? 'Reject' : 'Approve'} this text? [y/N] `))
  )
    return refuse({ code: 'unconfirmed', message: 'The review is still open.' });

  const verdict = reject ? 'reject' : 'approve';
  const after = await ask({ id: randomUUID(), seen: view.seen, verdict, reason });
  if (!after.accepted) return refuse(after.refusal);
  const { id, status, statusText } = after.view;
  const text = status === 'pending' ? 'Your approval is recorded. Others have yet to answer.' : statusText;
  printAs(output, { id, verdict, version, status }, text);
}

/** One typed line, or `''` after Ctrl-C or Ctrl-D. A `secret` is not echoed. */
function askAtTerminal(question: string, { secret = false } = {}): Promise<string> {
  const output = secret ? new Writable({ write: (_chunk, _encoding, done) => done() }) : process.stderr;
  const lines = createInterface({ input: process.stdin, output, terminal: true });
  if (secret) process.stderr.write(question);
  return new Promise((resolve) => {
    lines.once('close', () => {
      if (secret) process.stderr.write('\n');
      resolve('');
    });
    lines.question(question, (line) => {
      resolve(line.trim());
      lines.close();
    });
  });
}
