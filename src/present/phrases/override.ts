import { isCourtesy } from './approval.ts';
import { holds } from './grammar.ts';
import { readPhrase } from './read-phrase.ts';
import { mayRefuse } from './refusal.ts';

/**
 * The reason in "override: why". No list of good reasons can be complete, so any words count, unless they are only
 * thanks, or hold a question, condition, negation, refusal or objection in any language.
 */
export function overrideReason(text: string): string | undefined {
  const reason = /^override ?: *(\S[^]*)$/i.exec(text.trim())?.[1];
  if (!reason || isCourtesy(reason) || /[?？¿]/.test(reason)) return undefined;
  if (holds(reason, 'conditions') || holds(reason, 'reservations')) return undefined;
  const refuses = (line: string): boolean => mayRefuse(line) || readPhrase(line).kind === 'comment';
  return reason.split('\n', 200).some(refuses) ? undefined : reason;
}
