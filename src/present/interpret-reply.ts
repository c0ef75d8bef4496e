import type { ReviewView } from '../gate/review/view.ts';
import { isCourtesy } from './phrases/approval.ts';
import { readPhrase } from './phrases/read-phrase.ts';
import type { SubmissionBody } from './read-answer.ts';

/** What a typed reply means. */
export interface ReplyMeaning {
  /**
   * `answer`: it decides, comments or settles in so many words. `unclear`: it touches on a decision without making one,
   * so put `message` back to its writer. `remark`: anything else, which in a shared room may be meant for a colleague.
   */
  kind: 'answer' | 'unclear' | 'remark';
  /** What to submit. Words that decide nothing become a minor comment, and mere thanks `undefined`. */
  submission: SubmissionBody | undefined;
  /** What to tell the writer if the review is still open afterwards. */
  message?: string;
}

/** What came with a reply, and may keep it from approving. */
export interface ReplyContext {
  /** The names of its files. */
  attachments?: string[];
  /** Words that the writer added to its subject. */
  subject?: string;
  /** The message that it answers did not hold the whole review. */
  shortened?: boolean;
}

export const NOT_A_DECISION =
  'Your reply is kept as a comment, because it was not a plain approval or rejection.';

const LONGEST_COMMENT = 19_000;
/** A condition, a doubt or any negation. No list of good reasons can be complete, so a reason may hold none of these. */
const RESERVATION =
  /[?👎❌🛑⛔]|:(?:-1|x|thumbsdown|no_entry):|n['’]t\b|^why\W*$|\b(?:if|unless|until|once|provided|pending|assuming|subject to|as long as|but|except|no|nope|nah|not|never|cannot|dont|wont|nein|nicht|non|wait|hold|stop|cancel|later|maybe|perhaps|unsure|doubt\w*|disagree|against|bad idea|too risky)\b/iu;
const PLAIN_REASON = 'An override needs a plain reason, with no question, condition or word such as "not".';

const clipped = (text: string): string =>
  text.length > LONGEST_COMMENT
    ? `${text.slice(0, LONGEST_COMMENT)}\n[The rest of this reply is too long to keep.]`
    : text;

const asComment = (text: string): SubmissionBody | undefined =>
  isCourtesy(text) ? undefined : { comments: [{ severity: 'minor', text: clipped(text) }] };

/** Reads the words that a person typed, without quoted text or a signature. In doubt it never approves. */
export function interpretReply(
  view: Pick<ReviewView, 'needsReason'>,
  text: string,
  context: ReplyContext = {},
): ReplyMeaning {
  const reason = view.needsReason ? overrideReason(text) : undefined;
  if (reason) return approval(text, context, clipped(reason));

  const phrase = readPhrase(text);
  const answer = (submission: SubmissionBody, message?: string): ReplyMeaning => ({
    kind: 'answer',
    submission,
    ...(message && { message }),
  });
  switch (phrase.kind) {
    case 'approve':
      return approval(text, context);
    case 'reject':
      return answer({ verdict: 'reject', reason: phrase.reason && clipped(phrase.reason) });
    case 'comment':
      return answer(
        { comments: phrase.comments.map((comment) => ({ ...comment, text: clipped(comment.text) })) },
        'Your comments are recorded. They neither approve nor reject it.',
      );
    case 'resolve':
      return answer({ resolve: phrase.ids }, `Resolved: ${phrase.ids.join(', ')}.`);
    case 'waive':
      return answer(
        { waive: { ids: phrase.ids, reason: clipped(phrase.reason) } },
        `Waived: ${phrase.ids.join(', ')}.`,
      );
    default: {
      const submission = asComment(text);
      const overrides = /^\s*override\b/i.test(text);
      const kind = phrase.kind === 'unclear' || overrides ? 'unclear' : 'remark';
      const advice = overrides && view.needsReason ? ` ${PLAIN_REASON}` : '';
      return {
        kind,
        submission,
        message: submission ? NOT_A_DECISION + advice : 'Your reply held no decision.',
      };
    }
  }
}

/** The reason in "override: why", unless it is only thanks, has a reservation, or itself refuses or objects. */
function overrideReason(text: string): string | undefined {
  const reason = /^override ?: *(\S[^]*)$/i.exec(text.trim())?.[1];
  if (!reason || isCourtesy(reason) || RESERVATION.test(reason)) return undefined;
  const refuses = (part: string): boolean => /^(reject|comment)$/.test(readPhrase(part).kind);
  return reason.split('\n', 200).some(refuses) ? undefined : reason;
}

function approval(
  text: string,
  { attachments = [], subject, shortened }: ReplyContext,
  reason?: string,
): ReplyMeaning {
  const unclear = (comment: string, message: string): ReplyMeaning => ({
    kind: 'unclear',
    submission: asComment(comment),
    message,
  });
  if (subject && readPhrase(`${subject}\napprove`).kind !== 'approve') {
    return unclear(
      `${text}\n\nIn the subject: ${subject}`,
      'You added words to the subject, so your reply is kept as a comment and not as an approval.',
    );
  }
  if (attachments.length > 0) {
    return unclear(
      `${text}\n\nAttached, and not read: ${attachments.join(', ')}`,
      'Your reply has an attachment, which may hold changes and is not read, so it does not count as an approval.',
    );
  }
  if (shortened)
    return unclear(
      '',
      'That message did not hold everything, so a reply cannot approve it. Read all of it at the link.',
    );
  return { kind: 'answer', submission: { verdict: 'approve', reason } };
}
