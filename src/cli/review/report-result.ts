import { encodeBytes } from '../../gate/content/attachments.ts';
import { labelOf } from '../../gate/content/pointer.ts';
import type { Result } from '../../gate/gate.ts';
import { counted } from '../../gate/text/format.ts';
import { EXIT, print, printJson, tell, type OutputFlags } from '../output.ts';

export function exitCodeOf({ approved, outcome }: Result<unknown>): number {
  if (approved) return EXIT.passed;
  if (outcome === 'changes-requested') return EXIT.feedbackWaits;
  return outcome === 'escalated' ? EXIT.escalated : EXIT.refused;
}

/** Content reaches standard output only when it is approved, so a pipe can never send anything else. */
export function reportResult(result: Result<unknown>, { output }: OutputFlags): void {
  process.exitCode = exitCodeOf(result);
  const content = encodeBytes(result.content);
  if (output === 'json') return printJson({ ...result, content });

  tell(describeResult(result));
  if (!result.approved) return;
  if (typeof content !== 'string') printJson(content);
  else if (process.stdout.isTTY) print(content.replace(/\r?\n$/, ''));
  else process.stdout.write(content);
}

function describeResult(result: Result<unknown>): string[] {
  const { outcome, reviewers, reason, feedback, comments, reviewId } = result;
  const names = [
    ...new Set(reviewers.filter(({ verdict }) => verdict === outcome).map(({ name }) => name)),
  ].join(', ');
  const edits = feedback?.edits ?? [];
  const edited = edits.length === 0 ? '' : `, with ${counted(edits.length, 'edit')}`;
  const brief = (value: unknown): string => JSON.stringify(value).replace(/^(.{70}).{5,}$/su, '$1…');
  return [
    `${outcome}${names && ` by ${names}`}${edited}${reason ? `: ${reason}` : '.'}`,
    ...edits.map(({ path, was, now }) => `  ${labelOf(path, result.content)}: ${brief(was)} → ${brief(now)}`),
    ...comments.map(
      ({ severity, by, text, anchor }) =>
        `  ${severity} from ${by}${anchor?.quote ? ` on ${brief(anchor.quote)}` : ''}: ${text}`,
    ),
    ...(outcome === 'changes-requested' ? [`Send the next draft with --revises ${reviewId}`] : []),
  ];
}
