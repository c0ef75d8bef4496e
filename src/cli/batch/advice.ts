import type { Review } from '../../gate/gate.ts';
import { counted, listOf } from '../../gate/text/format.ts';
import { oneLine } from '../../gate/text/reveal.ts';

const MAX_NAMED = 10;

/** The pending reviews of rows that have been corrected or removed since. A review holds no draft, so the new rows say which. */
export function leftOverAdvice(leftOver: Review[], newRows: number[]): string[] {
  const named = leftOver
    .slice(0, MAX_NAMED)
    .map(({ id, title = '' }) => `  ${id}  ${oneLine(title, 60)}`.trimEnd());
  return [
    `Still waiting from an earlier run, and not in this file as it is now: ${counted(leftOver.length, 'draft')}.`,
    ...named,
    ...(leftOver.length > MAX_NAMED ? [`  And ${leftOver.length - MAX_NAMED} more.`] : []),
    ...(newRows.length > 0
      ? [
          `New or changed since: ${newRows.length > 1 ? 'rows' : 'row'} ${listOf(newRows.map(String), MAX_NAMED)}.`,
        ]
      : []),
    'If you corrected or removed those rows, run this again with --withdraw-old, or reviewers will see both versions.',
  ];
}

interface Ending {
  /** Such as "3 approved, 1 rejected". */
  summary: string;
  waiting: number;
  unopened: number;
  /** How many timed out, could not be delivered or were withdrawn. */
  unanswered: number;
}

export function endingAdvice({ summary, waiting, unopened, unanswered }: Ending): string[] {
  const counts = [
    summary,
    waiting > 0 && `${waiting} waiting`,
    unopened > 0 && `${unopened} not opened by this run`,
  ];
  const carryOn = waiting + unopened > 0 ? ' Run the same command again to carry on.' : '';
  const again = `${counted(unanswered, 'draft')} got no answer, and a rerun reports the same. To ask again about only those, add --ask-again.`;
  return [`${counts.filter(Boolean).join(', ')}.${carryOn}`, ...(unanswered > 0 ? [again] : [])];
}
