import { clausesOf, isPlain, type Clause } from './clauses.ts';
import { YES_EMOJI } from './emoji.ts';
import { grammarsOf, holds, LONGEST, type Role } from './grammar.ts';

const COURTESY: Role[] = ['greets', 'thanksFor', 'closes'];
const CONSENT: Role[] = ['approves', 'goesAhead', 'praises', 'agrees'];
const HARMLESS: Role[] = [...CONSENT, ...COURTESY, 'asides', 'please', 'joins'];

/** Orders of harmless phrases that do not say yes, matched against their roles with a comma between clauses. */
const MISLEADING_ORDER = new RegExp(
  [
    // "Please approve" asks someone else.
    'please,? approves|approves,? please(?!,? goesAhead)',
    // "Send approval" and "send regards" are not about the draft.
    'goesAhead (?:approves|praises|agrees|closes)',
    'thanksFor (?:joins )?(?!joins|closes)',
    // "Approved and" breaks off, and "then send it" depends on what came before.
    '^joins|joins(?:,|$)',
  ].join('|'),
);

function isHarmlessClause({ words, roles, mark }: Clause): boolean {
  if (!roles?.every((role) => HARMLESS.includes(role))) return false;
  // A greeting may end in a colon: "Buenos días:".
  if (!isPlain(roles.at(-1) === 'greets' ? mark.replace(/^:(?![\w+-]+:)/, '') : mark)) return false;
  // Without its comma, "no changes approved" may mean the opposite.
  return !(roles.join(' ').includes('praises approves') && holds(words, 'reservations'));
}

/**
 * The roles of the text's phrases, if all of it is understood and none of it refuses or doubts. Any unknown word or
 * sign, such as "if", "?", a trailing "..." or a strike-through, gives `undefined`.
 */
function harmlessRoles(text: string): Role[] | undefined {
  if (text.length > LONGEST) return undefined;
  const clauses = clausesOf(text).filter(({ words, mark }) => words || !isPlain(mark));
  if (!clauses.every(isHarmlessClause)) return undefined;
  if (MISLEADING_ORDER.test(clauses.map(({ roles }) => roles?.join(' ')).join(', '))) return undefined;
  if (holds(clauses.map(({ words }) => words).join('\n'), 'misleading', grammarsOf(clauses)))
    return undefined;
  return clauses.flatMap(({ roles }) => roles ?? []);
}

/** Whether the text holds nothing that an approval beside it would have to heed. */
export const isHarmless = (text: string): boolean => harmlessRoles(text) !== undefined;

/** Whether the text is empty, or only greets, thanks and signs off. */
export function isCourtesy(text: string): boolean {
  return harmlessRoles(text)?.every((role) => COURTESY.includes(role) || role === 'joins') ?? false;
}

/** Whether all of the text approves, agrees or thanks, and some of it is more than thanks. */
export function isAgreement(text: string): boolean {
  const roles = harmlessRoles(text);
  return roles !== undefined && (roles.some((role) => CONSENT.includes(role)) || YES_EMOJI.test(text));
}

/**
 * Whether all of the text is an unconditional approval.
 * @param shared In a shared room, "go ahead" may answer a colleague, so it needs a word on the draft: "looks good".
 */
export function isApproval(text: string, shared = false): boolean {
  const roles = harmlessRoles(text) ?? [];
  return (
    roles.includes('approves') || (roles.includes('goesAhead') && (!shared || roles.includes('praises')))
  );
}
