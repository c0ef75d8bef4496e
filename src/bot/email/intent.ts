import type { Submission } from '../../gate/review/submission.ts';
import { isCourtesy } from '../../present/phrases/approval.ts';
import { readPhrase } from '../../present/phrases/read-phrase.ts';
import type { Reply } from './read-message.ts';
import { typedText } from './typed-text.ts';

interface Intent {
  act: Pick<Submission, 'verdict' | 'reason' | 'comments' | 'resolve' | 'waive'>;
  /** What to tell the sender if the review is still open afterwards. Nothing for a verdict. */
  note?: string;
  /** It did not touch on a decision. */
  chatter?: boolean;
}

/** What the mail that is being answered said. */
interface Asked {
  subject: string;
  text: string;
  shortened: boolean;
  needsReason: boolean;
}

const LONGEST_COMMENT = 19_000;
const SUBJECT_TAGS =
  /[[{](?:[^\]}]{0,20}\b(?:ext(?:ern\w*)?|spam|secure|encrypt\w*|caution|outside|unverified)\b[^\]}]{0,20}|[\w ]{0,10}[#-]\d+)[\]}]|\b(?:ext(?:ern\w*)?|spam)\b|(?<!\p{L})(?:re|fwd?|aw|wg|sv|vs|vb|tr|rv|res|enc|antw|odp|r|rif|ответ|отв|回复|回覆|答复|转发|返信) ?\d? ?[:：]/giu;

const CONDITION =
  /\?|\b(?:if|unless|until|once|provided|pending|assuming|subject to|as long as|but|except|not yet)\b/i;

const clipped = (text: string): string =>
  text.length > LONGEST_COMMENT
    ? `${text.slice(0, LONGEST_COMMENT)}\n[The rest of this reply is in the mailbox.]`
    : text;

const asComment = (text: string): Intent['act'] =>
  isCourtesy(text) ? {} : { comments: [{ severity: 'minor', text: clipped(text) }] };

/** Words that the sender put into the subject line. */
function typedInSubject(subject: string, ours: string): string {
  const flat = subject.replace(/\s+/g, ' ');
  const rest = flat.replace(ours, ' ').replace(SUBJECT_TAGS, ' ');
  // Where ours was cut short or rewritten, each word that it does not hold was typed.
  const isOurs = (word: string): boolean =>
    !flat.includes(ours) && ours.toLowerCase().includes(word.toLowerCase().replace(/[.…]+$/, ''));
  return rest
    .split(' ')
    .filter((word) => !isOurs(word))
    .join(' ')
    .replace(/^[\s\p{P}]+|[\s*:-]+$/gu, '');
}

function approval(reply: Reply, asked: Asked, typed: string, reason?: string): Intent {
  const inSubject = typedInSubject(reply.subject, asked.subject);
  if (inSubject && readPhrase(`${inSubject}\napprove`).kind !== 'approve') {
    const note = 'You added words to the subject, so your reply is kept as a comment and not as an approval.';
    return { act: asComment(`${typed}\n\nIn the subject: ${inSubject}`), note };
  }
  if (reply.attachments.length > 0) {
    const note =
      'Your reply has an attachment, which may hold changes and is not read, so it does not count as an approval.';
    return { act: asComment(`${typed}\n\nAttached, and not read: ${reply.attachments.join(', ')}`), note };
  }
  if (asked.shortened) {
    return {
      act: {},
      note: 'The mail did not hold everything, so a reply cannot approve it. Read all of it at the link.',
    };
  }
  return { act: { verdict: 'approve', reason } };
}

/** What a reviewer's reply asks of the gate. */
export function intentOf(reply: Reply, asked: Asked): Intent {
  const typed = typedText(reply.body, reply.sender, asked.text);
  const override = asked.needsReason ? /^override ?: *(\S[^]*)$/i.exec(typed)?.[1] : undefined;
  if (override && !isCourtesy(override) && !CONDITION.test(override))
    return approval(reply, asked, typed, clipped(override));

  const phrase = readPhrase(typed);
  switch (phrase.kind) {
    case 'approve':
      return approval(reply, asked, typed);
    case 'reject':
      return { act: { verdict: 'reject', reason: phrase.reason && clipped(phrase.reason) } };
    case 'comment': {
      const comments = phrase.comments.map(({ severity, text }) => ({ severity, text: clipped(text) }));
      return { act: { comments }, note: 'Your comments are recorded. They neither approve nor reject it.' };
    }
    case 'resolve':
      return { act: { resolve: phrase.ids }, note: `Resolved: ${phrase.ids.join(', ')}.` };
    case 'waive':
      return {
        act: { waive: { ids: phrase.ids, reason: clipped(phrase.reason) } },
        note: `Waived: ${phrase.ids.join(', ')}.`,
      };
    default: {
      const note = isCourtesy(typed)
        ? 'Your reply held no decision.'
        : 'Your reply is kept as a comment, because it was not a plain approval or rejection. If it was meant as one, send it again with nothing else: no signature and no quoted mail.';
      return { act: asComment(typed), note, chatter: phrase.kind === 'chatter' };
    }
  }
}
