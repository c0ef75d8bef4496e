import { isApproval, isCourtesy } from './approval.ts';
import { clausesOf, isDoubtful, type Clause } from './clauses.ts';
import { NO_EMOJI, withoutShortcodes } from './emoji.ts';
import { GRAMMARS, grammarsOf, holds, LONGEST, normalised, openingRole, type Role } from './grammar.ts';

/** What may stand beside a refusal and is no reason for it: "No, sorry, please do not send". */
const LEAD_IN: Role[] = [
  'balks',
  'agrees',
  'regrets',
  'greets',
  'thanksFor',
  'closes',
  'asides',
  'please',
  'joins',
];

const leadsIn = ({ roles }: Clause): boolean => roles?.every((role) => LEAD_IN.includes(role)) ?? false;

function refuses({ roles = [] }: Clause): boolean {
  return roles.includes('refuses') && roles.every((role) => role === 'refuses' || LEAD_IN.includes(role));
}

/** Whether the words before a refusal make it conditional, quote it, or say the opposite. */
function isUndercutBy(before: string, clauses: Clause[], refusal: Clause): boolean {
  const approves = clauses.some(({ roles }) => roles?.includes('approves') || roles?.includes('goesAhead'));
  const quotes = /[:：>"“«「]/.test(withoutShortcodes(before));
  const grammars = grammarsOf([refusal]);
  return approves || quotes || holds(before, 'conditions', grammars) || holds(before, 'hedges', grammars);
}

/** Whether the words after a refusal make it conditional, question it, or say the opposite. */
function isHedgedBy(after: string, refusal: Clause): boolean {
  const { mark } = refusal;
  const onlyAsks = /[?？]/.test(after) && !/[\p{L}\p{N}]/u.test(withoutShortcodes(after));
  if (onlyAsks || isApproval(after)) return true;
  // After a colon, all words are the reason: "reject: why 40%?".
  if (/^\s*[:：]/.test(withoutShortcodes(mark))) return false;
  const asks = mark.trim() === ',' && after.endsWith('?');
  return asks || grammarsOf([refusal]).some((grammar) => grammar.startsWithHedge.test(normalised(after)));
}

/** The rejection in a text that has a clause which refuses outright, with the rest of the text as its reason. */
export function readRefusal(text: string): { reason?: string } | undefined {
  const clauses = clausesOf(text);
  const refusal = clauses.find(refuses);
  if (!refusal || isDoubtful(refusal.mark) || holds(refusal.words, 'misleading', grammarsOf([refusal])))
    return undefined;
  const earlier = clauses.slice(0, clauses.indexOf(refusal));
  const after = text
    .slice(refusal.end)
    .replace(/^[*_`]+(?=\s|$)/, '')
    .trim();
  if (isHedgedBy(after, refusal)) return undefined;
  if (earlier.every(leadsIn)) return isCourtesy(after) ? {} : { reason: after };
  return isUndercutBy(text.slice(0, refusal.start), earlier, refusal) ? undefined : { reason: text };
}

/** Whether words that reject nothing may still mean no: "nope", "wait for legal", "do not send it before Monday". */
export function mayRefuse(text: string): boolean {
  const opensWithNo = ({ words, roles }: Clause): boolean =>
    (roles ?? (words.length > LONGEST ? [] : GRAMMARS.map((grammar) => openingRole(words, grammar)))).some(
      (role) => role === 'refuses' || role === 'balks',
    );
  return NO_EMOJI.test(text) || clausesOf(text).some(opensWithNo);
}
