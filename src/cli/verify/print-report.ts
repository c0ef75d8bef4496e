import { counted } from '../../gate/text/format.ts';
import { blocks, type Report } from '../../tools/verify/checks/report.ts';
import type { Answer } from '../../tools/verify/task/send-to-reviewer.ts';
import { print } from '../output.ts';

// A line break in a file name or reason must not be able to fake a line of the report.
const oneLine = (text: string): string => text.replace(/\r?\n/g, '⏎');

export function printReport({ task_id, passed, head_commit, findings }: Report): void {
  const width = Math.max(0, ...findings.slice(0, 1000).map(({ code }) => code.length));
  for (const { severity, code, detail, override } of findings) {
    print(`${(override ? 'lifted' : severity).padEnd(6)}  ${code.padEnd(width)}  ${oneLine(detail)}`);
    if (override)
      print(`${' '.repeat(width + 10)}${oneLine(`Lifted by ${override.user_id}: ${override.reason}`)}`);
  }
  const count = findings.filter(blocks).length;
  const verdict = passed ? 'passed' : `is blocked by ${counted(count, 'finding')}`;
  print(`${task_id} ${verdict}${head_commit ? ` at ${head_commit.slice(0, 7)}` : ''}.`);
}

export function printAnswer({ task_id, status, outcome, reviewers, reason, comments }: Answer): void {
  const names = reviewers
    .filter(({ verdict }) => verdict === outcome)
    .map(({ name }) => name)
    .join(', ');
  print(oneLine(`${task_id} was ${status}${names && ` by ${names}`}${reason ? `: ${reason}` : '.'}`));
  for (const { severity, by, text } of comments) print(oneLine(`  ${severity} from ${by}: ${text}`));
}
