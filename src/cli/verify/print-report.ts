import { blocks, type Report } from '../../checks/verify/report.ts';
import { print } from '../output.ts';

// A file's name or a reason may hold a line break, and must not pass for another line of the report.
const oneLine = (text: string): string => text.replace(/\r?\n/g, '⏎');

export function printReport({ task_id, passed, head_commit, findings }: Report): void {
  const width = Math.max(0, ...findings.slice(0, 1000).map(({ code }) => code.length));
  for (const { severity, code, detail, override } of findings) {
    print(`${(override ? 'lifted' : severity).padEnd(6)}  ${code.padEnd(width)}  ${oneLine(detail)}`);
    if (override)
      print(`${' '.repeat(width + 10)}${oneLine(`Lifted by ${override.user_id}: ${override.reason}`)}`);
  }
  const count = findings.filter(blocks).length;
  const verdict = passed ? 'passed' : `is blocked by ${count} finding${count === 1 ? '' : 's'}`;
  print(`${task_id} ${verdict}${head_commit ? ` at ${head_commit.slice(0, 7)}` : ''}.`);
}
