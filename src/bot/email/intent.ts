import { interpretReply, NOT_A_DECISION, type ReplyMeaning } from '../../present/interpret-reply.ts';
import type { Reply } from './read-message.ts';
import { typedText } from './typed-text.ts';

/** What the mail that is being answered said. */
interface Asked {
  subject: string;
  text: string;
  shortened: boolean;
  needsReason: boolean;
}

const SUBJECT_TAGS =
  /[[{](?:[^\]}]{0,20}\b(?:ext(?:ern\w*)?|spam|secure|encrypt\w*|caution|outside|unverified)\b[^\]}]{0,20}|[\w ]{0,10}[#-]\d+)[\]}]|\b(?:ext(?:ern\w*)?|spam)\b|(?<!\p{L})(?:re|fwd?|aw|wg|sv|vs|vb|tr|rv|res|enc|antw|odp|r|rif|ответ|отв|回复|回覆|答复|转发|返信) ?\d? ?[:：]/giu;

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

/** What a reviewer's reply means, without its quoted mail and signature. */
export function intentOf(reply: Reply, asked: Asked): ReplyMeaning {
  const meaning = interpretReply(asked, typedText(reply.body, reply.sender, asked.text), {
    attachments: reply.attachments,
    subject: typedInSubject(reply.subject, asked.subject),
    shortened: asked.shortened,
  });
  const advice = 'If it was meant as one, send it again with nothing else: no signature and no quoted mail.';
  return meaning.message === NOT_A_DECISION
    ? { ...meaning, message: `${NOT_A_DECISION} ${advice}` }
    : meaning;
}
