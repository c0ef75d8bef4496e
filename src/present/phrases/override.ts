import { isCourtesy } from './approval.ts';
import { readPhrase } from './read-phrase.ts';

/** A condition, a doubt or any negation. No list of good reasons can be complete, so a reason may hold none of these. */
const RESERVATION =
  /[?👎❌🛑⛔]|:(?:-1|x|thumbsdown|no_entry):|n['’]t\b|^why\W*$|\b(?:if|unless|until|once|provided|pending|assuming|subject to|as long as|but|except|no|nope|nah|not|never|cannot|dont|wont|nein|nicht|non|wait|hold|stop|cancel|later|maybe|perhaps|unsure|doubt\w*|disagree|against|bad idea|too risky)\b/iu;

/** The reason in "override: why", unless it is only thanks, has a reservation, or itself refuses or objects. */
export function overrideReason(text: string): string | undefined {
  const reason = /^override ?: *(\S[^]*)$/i.exec(text.trim())?.[1];
  if (!reason || isCourtesy(reason) || RESERVATION.test(reason)) return undefined;
  const refuses = (part: string): boolean => /^(reject|comment)$/.test(readPhrase(part).kind);
  return reason.split('\n', 200).some(refuses) ? undefined : reason;
}
