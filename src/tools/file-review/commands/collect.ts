import { statSync } from 'node:fs';
import { applyEdits, type Splice } from '../../../gate/content/feedback/apply.ts';
import { sha256 } from '../../../gate/content/json.ts';
import { InvalidRequestError } from '../../../gate/errors.ts';
import { openObjections } from '../../../gate/review/state.ts';
import { readDocument } from '../document/read-document.ts';
import {
  addAuditNote,
  roundsCollected,
  roundsLeft,
  type CollectedRound,
  type FileReview,
} from '../file-review.ts';
import { answerOf, outstandingRound, throwIfUnanswered, toCollectedRound } from '../rounds/channel-round.ts';
import { answer, askLocally, fitsReview } from '../rounds/local-round.ts';
import { nameObjections, readResolved, toSubmission } from '../rounds/objections.ts';
import { toBatch } from '../sidecar/batch.ts';
import { checkSidecar, describeProblems, type CheckedSidecar } from '../sidecar/check-sidecar.ts';
import { MAX_ENTRIES, parseSidecar, type Sidecar } from '../sidecar/parse-sidecar.ts';
import { excerpt, type SidecarProblem } from '../sidecar/problem.ts';
import { stop, USED_UP, type Stopped } from './stopped.ts';

interface Collected {
  ending: 'passed';
  round: CollectedRound;
  /** The text that the round's edits fit. */
  text: string;
  /** False when this feedback had been collected before. */
  fresh: boolean;
}

export async function collect(review: FileReview): Promise<Collected | Stopped> {
  const { record } = review;
  const found = record.sent ? await fromChannel(review) : await fromSidecar(review);
  if ('ending' in found) return found;
  const fresh = found !== record.last;
  if (fresh) {
    record.last = found;
    delete record.asking;
    delete record.closed;
    await review.save();
  }
  return { ending: 'passed', round: found, text: (await review.keptText(found.textHash)) ?? '', fresh };
}

async function fromChannel(review: FileReview): Promise<CollectedRound | Stopped> {
  const { record } = review;
  const sent = await outstandingRound(review);
  if (!sent) return record.last as CollectedRound;
  throwIfUnanswered(sent);
  if (sent.status === 'escalated') return USED_UP;
  const result = answerOf(sent);
  if (result) return toCollectedRound(review, sent.id, result, (await review.keptText(record.asking)) ?? '');
  const advice = sent.status === 'pending' ? 'A sidecar cannot answer it.' : 'Open the round again.';
  return stop('waiting', `Review ${sent.id} in ${sent.channel} is ${sent.status}. ${advice}`);
}

async function fromSidecar(review: FileReview): Promise<CollectedRound | Stopped> {
  const { record, name } = review;
  const written = await review.readSidecar();
  if (!written) return stop('waiting', `There is no feedback yet at ${review.sidecar}.`);
  if (record.last?.origin === written.hash) return record.last;
  if (roundsLeft(record) === 0) return USED_UP;

  const sidecar = parseSidecar(written.text);
  const { entries } = sidecar;
  if (entries.length > MAX_ENTRIES) {
    throw new InvalidRequestError(
      `${review.sidecar} has more than ${MAX_ENTRIES} entries. Keep the rest for later.`,
    );
  }
  const earlier = record.last?.objections ?? [];
  const resolved = readResolved(sidecar, earlier);
  const { text, problems, splices: edits } = await checkAgainstReviewedText(review, sidecar);
  const batch = toBatch(sidecar, name, roundsCollected(record) + 1);
  const edited = applyEdits(text, edits);

  const asked = await askLocally(review, text);
  const open = openObjections(asked);
  // A sidecar from an older page was written before the later objections, so it cannot resolve them.
  const writtenFor = Math.min((sidecar.textHash ? sidecar.round : undefined) ?? batch.round, batch.round);
  const answered = Math.max(writtenFor, record.last?.answered ?? 0);
  if (writtenFor < answered && open.length > 0) {
    const message = `This sidecar is from the page of round ${writtenFor}, and round ${answered} has been answered since, so it settles no objection. Run open, and export from the new page.`;
    sidecar.warnings.push({ message });
  }
  sidecar.warnings.push(...droppedEdits(review, edits));
  const resolvedIds = resolved.filter((id) => open.some((objection) => objection.id === id));
  const valid = problems.length === 0 && (writtenFor === answered || open.length === 0);
  const submission = toSubmission(batch, { entries, open, resolved: resolvedIds, valid });
  const content = fitsReview(text) && fitsReview(edited) ? edited : undefined;
  const state = await answer(review, asked, { ...submission, id: `sidecar:${written.hash}`, content });

  const round: CollectedRound = {
    batch,
    rejected: submission.verdict === 'reject',
    problems: describeProblems(problems),
    warnings: describeProblems(sidecar.warnings),
    objections: nameObjections(openObjections(state), batch, earlier),
    textHash: sha256(text),
    editedHash: problems.length > 0 && batch.counts.EDIT ? undefined : sha256(edited),
    edits,
    origin: written.hash,
    answered,
  };
  const data = { round: batch.round, sidecar: written.text, problems: round.problems };
  await addAuditNote(review, state.id, 'collected', data, submission.person);
  return round;
}

/** `apply` writes only the last round's edits, so this warns of earlier ones that were never applied. */
function droppedEdits({ record: { last }, text, name }: FileReview, edits: Splice[]): SidecarProblem[] {
  if (last?.textHash !== sha256(text)) return [];
  return last.edits
    .filter(
      ({ at, was }) => !edits.some((edit) => edit.at < at + was.length && at < edit.at + edit.was.length),
    )
    .map(({ was, now }) => ({
      message: `Round ${last.batch.round} changed ${excerpt(was)} to ${excerpt(now)}. That is not in ${name}, and apply will no longer write it.`,
    }));
}

/**
 * Picks the version of the file that a sidecar answers. An exported sidecar names it by hash. A typed one
 * answers the open round, or else the file as it was when the sidecar was saved, unless its quotes match only
 * the other version.
 */
async function checkAgainstReviewedText(review: FileReview, sidecar: Sidecar): Promise<CheckedSidecar> {
  const { record, name, text: current } = review;
  const check = (text: string): CheckedSidecar => checkSidecar(sidecar, readDocument(name, text));
  if (sidecar.textHash) {
    const shown = await review.keptText(sidecar.textHash);
    const message = `The sidecar was exported for another version of ${name}. If it answers this one, delete its "human-gate:text" line.`;
    if (shown === undefined) sidecar.problems.push({ message });
    else if (record.asking && record.asking !== sidecar.textHash) sidecar.warnings.push({ message });
    return check(shown ?? current);
  }
  const earlier = (await review.keptText(record.asking ?? record.last?.textHash)) ?? current;
  const sawCurrent = !record.asking && statSync(review.sidecar).mtimeMs >= statSync(review.file).mtimeMs;
  const likely = check(sawCurrent ? current : earlier);
  if (likely.problems.length === 0 || earlier === current) return likely;
  const other = check(sawCurrent ? earlier : current);
  return other.problems.length === 0 ? other : likely;
}
