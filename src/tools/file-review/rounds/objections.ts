import type { Severity } from '../../../gate/gate.ts';
import { samePerson } from '../../../gate/review/person.ts';
import type { StoredComment } from '../../../gate/review/state.ts';
import type { Submission } from '../../../gate/review/submission.ts';
import { clip } from '../../../gate/text/format.ts';
import { typedPerson } from '../channel.ts';
import type { Batch, BatchItem } from '../sidecar/batch.ts';
import type { Entry } from '../sidecar/entry.ts';
import type { Sidecar } from '../sidecar/parse-sidecar.ts';

const MAX_COMMENT_LENGTH = 20_000;

/** An open blocker or major, under the name that a sidecar knows it by. */
export interface Objection {
  /** Its id in the review, such as `c3`. */
  id: string;
  /** The round and item that last raised it, such as `r1.f2`. */
  reference: string;
  round: number;
  severity: Severity;
  by: string;
  text: string;
  quote: string;
}

type Context = { entries: Entry[]; open: StoredComment[]; resolved: string[]; valid: boolean };
type Comment = NonNullable<Submission['comments']>[number];

/** A review's comments have a length limit. The batch keeps the full text. */
const shortened = (text: string): string => clip(text, MAX_COMMENT_LENGTH);

function toComment({ severity, feedback, quote }: BatchItem): Comment {
  return {
    severity: severity.toLowerCase() as Severity,
    text: shortened(feedback) || 'No reason was given.',
    ...(quote && { anchor: { path: '', quote: shortened(quote) } }),
  };
}

// A page that repeats an objection leaves out a quote that is no longer in the text.
const saysTheSame = (comment: Comment, earlier: StoredComment): boolean =>
  comment.severity === earlier.severity &&
  comment.text === earlier.text &&
  (!comment.anchor || comment.anchor.quote === earlier.anchor?.quote);

/** The ids of the objections that a sidecar marks as resolved. An unclear name is added to its problems or warnings. */
export function readResolved({ entries, problems, warnings }: Sidecar, open: Objection[]): string[] {
  const ids: string[] = [];
  for (const { line, resolves = [] } of entries) {
    for (const { id, round } of resolves) {
      const named = open.filter(
        (one) => one.reference.endsWith(`.${id}`) && (round ?? one.round) === one.round,
      );
      const references = named.map(({ reference }) => reference).join(' or ');
      if (named.length > 1) problems.push({ line, message: `${id} could be ${references}. Write which.` });
      else if (named[0]) ids.push(named[0].id);
      else warnings.push({ line, message: `No open objection of an earlier round is called ${id}.` });
    }
  }
  return ids;
}

/**
 * A sidecar as one person's submission. A sidecar with problems or no name adds its objections but resolves
 * none: the unreadable line may be the one that repeats them.
 */
export function toSubmission(
  { reviewer, items, approved, overall_note: note }: Batch,
  { entries, open, resolved, valid }: Context,
): Omit<Submission, 'id' | 'seen'> {
  const person = typedPerson(reviewer);
  const settles = valid && reviewer !== '';
  const written = items.filter(({ kind, feedback }) => kind === 'comment' || feedback).map(toComment);
  const isWritten = (earlier: StoredComment): boolean =>
    written.some((comment) => saysTheSame(comment, earlier));
  const repeated = open.filter((earlier) => samePerson(earlier.author, person) && isWritten(earlier));
  // An objection that was first collected without a name is replaced by its signed repeat.
  const signed = open.filter((earlier) => earlier.author.id === '' && isWritten(earlier));
  const repeat = (settles ? repeated : open).map(({ id }) => id);
  const rejection = entries.find(({ kind }) => kind === 'REJECT');
  return {
    person,
    verdict: rejection ? 'reject' : approved && settles ? 'approve' : 'request-changes',
    reason: shortened(rejection?.feedback || note) || (approved && settles ? undefined : 'See the sidecar.'),
    comments: written.filter((comment) => !repeated.some((earlier) => saysTheSame(comment, earlier))),
    repeat,
    resolve: settles ? [...resolved, ...signed.map(({ id }) => id)].filter((id) => !repeat.includes(id)) : [],
  };
}

/** Names each open objection after the item of this batch that raises it, or else keeps the name that it had. */
export function nameObjections(
  open: StoredComment[],
  { items, reviewer, round }: Batch,
  before: Objection[],
): Objection[] {
  const unused = new Set(items);
  return open.map((objection) => {
    const { id, severity, text, author, anchor } = objection;
    const isOwn = samePerson(author, typedPerson(reviewer));
    const item = [...unused].find((one) => isOwn && saysTheSame(toComment(one), objection));
    if (item) unused.delete(item);
    const earlier = item ? undefined : before.find((one) => one.id === id);
    const reference = `r${round}.${item?.id ?? 'f0'}`;
    return earlier ?? { id, reference, round, severity, by: author.name, text, quote: anchor?.quote ?? '' };
  });
}
