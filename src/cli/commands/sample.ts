import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Command } from 'commander';
import { EXIT, print } from '../output.ts';
import { runProgram } from '../program.ts';

const CLAIM = 'Every customer doubles their revenue.';
const offer = (claim: string, when: string): string =>
  `# Spring offer\n\n${claim}\n\nPlease reply ${when}.\n`;

const OBJECTION = `reviewer: ana

## BLOCKER b2
> ${CLAIM}
We cannot show this. Give a source or drop it.

## EDIT b3
- before: at your earliest convenience
+ after: this week
`;

type Step = { says: string; file: string; text: string } | { run: string; exits: number };

const STEPS: Step[] = [
  { says: 'An agent drafts an offer.', file: 'offer.md', text: offer(CLAIM, 'at your earliest convenience') },
  { run: 'open', exits: EXIT.passed },
  { run: 'status', exits: EXIT.waiting },
  { run: 'close', exits: EXIT.refused },
  { says: 'Ana objects to one sentence, and edits another.', file: 'offer.review.md', text: OBJECTION },
  { run: 'status', exits: EXIT.feedbackWaits },
  { run: 'collect', exits: EXIT.passed },
  { run: 'close', exits: EXIT.refused },
  { run: 'apply', exits: EXIT.passed },
  {
    says: 'The agent drops the claim.',
    file: 'offer.md',
    text: offer('Your price stays fixed for a year.', 'this week'),
  },
  { run: 'open', exits: EXIT.passed },
  {
    says: "Ben approves, but Ana's blocker still stands.",
    file: 'offer.review.md',
    text: 'reviewer: ben\n\n## APPROVE\n',
  },
  { run: 'collect', exits: EXIT.passed },
  { run: 'close', exits: EXIT.refused },
  {
    says: 'Ana marks it resolved, and approves.',
    file: 'offer.review.md',
    text: 'reviewer: ana\n\n## RESOLVED f1\n\n## APPROVE\n',
  },
  { run: 'collect', exits: EXIT.passed },
  { run: 'close --strict', exits: EXIT.passed },
];

export function define(command: Command): void {
  command.description('run file review on a made-up file in a temporary folder, and check each exit code');
  command.action(async () => {
    const [home, folder] = [process.cwd(), mkdtempSync(join(tmpdir(), 'human-gate-sample-'))];
    process.chdir(folder);
    let failures = 0;
    try {
      for (const step of STEPS) if (!(await play(step))) failures++;
    } finally {
      process.chdir(home);
      rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    }
    print(
      failures === 0
        ? 'Every command ended as it should.'
        : `${failures} commands did not end as they should.`,
    );
    process.exitCode = failures === 0 ? EXIT.passed : EXIT.fault;
  });
}

async function play(step: Step): Promise<boolean> {
  if ('says' in step) {
    writeFileSync(step.file, step.text);
    print(`# ${step.says}`);
    return true;
  }
  const words = [...step.run.split(' '), 'offer.md'];
  print(`$ human-gate ${words.join(' ')}`);
  await runProgram(words);
  const expected = process.exitCode === step.exits;
  print(`[exit ${process.exitCode}${expected ? '' : `, but ${step.exits} was expected`}]\n`);
  return expected;
}
