import { MAX_CONTENT_BYTES } from '../../../gate/content/content.ts';
import { hashJson } from '../../../gate/content/json.ts';
import { InvalidRequestError } from '../../../gate/errors.ts';
import type { Finding, Gate, Result, Review, ReviewOptions } from '../../../gate/gate.ts';
import type { JudgeSetup } from '../../judge/consult.ts';
import { notesOnDiff } from '../../judge/diff-notes.ts';
import type { Report } from '../checks/report.ts';
import { writeArtifact } from './artifact-files.ts';
import { filesOf, type Project } from './project.ts';
import type { Diff } from './read-task.ts';

const MAX_FINDINGS = 100;
const MAX_DETAIL_LENGTH = 3000;

export interface ReviewFlags extends Pick<ReviewOptions, 'timeout' | 'requestedBy' | 'approvers'> {
  channel: string;
  judge: boolean;
}

export interface Answer extends Pick<Result, 'outcome' | 'reason' | 'comments' | 'reviewers'> {
  task_id: string;
  head_commit: string | null;
  status: 'accepted' | 'reopened';
  review_id: string | undefined;
}

/**
 * Opens the review of a task that passed. The same work returns to the same review, unless that one ended with no answer.
 * @param judge Adds a model's notes on the diff.
 */
export async function openTaskReview(
  gate: Gate,
  report: Report,
  diff: Diff | undefined,
  { channel, timeout, requestedBy, approvers }: ReviewFlags,
  judge: JudgeSetup | undefined,
): Promise<Review<unknown>> {
  const content = { diff: patchOf(diff) };
  const findings = [...findingsOf(report), ...warnOfUnshown(diff?.unshown ?? [])];
  const title = `Task ${report.task_id} passed its checks`;
  const options = { title, locked: ['/diff'], requestedBy, approvers, findings };
  const notes = judge ? await notesOnDiff(judge, content.diff) : [];
  const key = `verify:${hashJson({ content, channel, options })}`;
  const open = (after = ''): Promise<Review<unknown>> =>
    gate.open(content, 'all', channel, {
      ...options,
      findings: [...findings, ...notes],
      timeout,
      key: key + after,
    });
  let review = await open();
  while (review.status === 'reviewer-timeout' || review.status === 'withdrawn')
    review = await open(`:${review.id}`);
  return review;
}

/** Writes the reviewer's answer to a file beside the report, which it leaves alone. */
export function saveAnswer(
  project: Project,
  { task_id, head_commit }: Report,
  result: Result<unknown>,
): Answer {
  const { approved, outcome, reason, comments, reviewers, reviewId } = result;
  const status = approved ? 'accepted' : 'reopened';
  const answer: Answer = {
    task_id,
    head_commit,
    status,
    review_id: reviewId,
    outcome,
    ...(reason && { reason }),
    comments,
    reviewers,
  };
  writeArtifact(project, filesOf(task_id).review, answer);
  return answer;
}

function patchOf(diff: Diff | undefined): string {
  if (!diff)
    throw new InvalidRequestError('There is no diff to send. Run it in a git repository, with --base.');
  if (!diff.patch) throw new InvalidRequestError('The task changed no file, so there is nothing to review.');
  if (Buffer.byteLength(`diff${diff.patch}`) > MAX_CONTENT_BYTES) {
    throw new InvalidRequestError('The diff is over the limit of 256 KB, and is never cut. Split the task.');
  }
  return diff.patch;
}

function findingsOf({ findings }: Report): Finding[] {
  const brief = (text: string): string =>
    (text.length > MAX_DETAIL_LENGTH
      ? `${text.slice(0, MAX_DETAIL_LENGTH)}… (the rest is in the report)`
      : text
    ).toWellFormed();
  const shown = findings
    .toSorted((one, other) => Number(!one.override) - Number(!other.override))
    .slice(0, MAX_FINDINGS)
    // An overridden block already has a reason, so it becomes a warning that needs none from the reviewer.
    .map(({ code, severity, detail, override }): Finding => {
      const lifted = override ? ` (lifted by ${override.user_id}: ${override.reason})` : '';
      return { code, severity: override ? 'warn' : severity, detail: brief(detail + lifted) };
    });
  const more = findings.length - shown.length;
  return more > 0
    ? [...shown, { code: 'report.more', severity: 'warn', detail: `The report has ${more} more findings.` }]
    : shown;
}

function warnOfUnshown(files: string[]): Finding[] {
  if (files.length === 0) return [];
  const others = files.length > 1 ? ` and of ${files.length - 1} more` : '';
  const detail = `This diff is of the files on disk. Another version of ${files[0]}${others} is committed or staged.`;
  return [{ code: 'diff.uncommitted', severity: 'warn', detail }];
}
