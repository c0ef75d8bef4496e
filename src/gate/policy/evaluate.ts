import { isPlainObject } from '../content/json.ts';
import { messageOf } from '../errors.ts';
import type { Policy, Rule, RuleMatch, Subject, Variables } from './policy.ts';
import { readRecipients } from './recipients.ts';

const NO_RECIPIENT = 'The draft names no recipient, so any address in its words may be one.';

/** Every rule that matches, in the file's order. It never throws: a condition that fails counts as a match. */
export function evaluatePolicy(policy: Policy, subject: Subject): RuleMatch[] {
  const variables = policy.variablesOf(subject);
  const matches = policy.rules.map((rule) => matchOf(rule, variables));
  // A guess is tried as well as what the caller said, never in its place, so it can only add matches.
  for (const { why, ...guess } of guessesAbout(subject, variables)) {
    const guessed = policy.variablesOf({ ...subject, ...guess });
    for (const [at, rule] of policy.rules.entries()) matches[at] ??= matchOf(rule, guessed, why);
  }
  return matches.filter((match) => match !== undefined);
}

function matchOf(rule: Rule, variables: Variables, error?: string): RuleMatch | undefined {
  try {
    return rule.holds(variables) ? { ...structuredClone(rule.effect), ...(error && { error }) } : undefined;
  } catch (cause) {
    return { ...structuredClone(rule.effect), error: messageOf(cause) };
  }
}

/** What a draft suggests where the caller named no tool, or the draft no recipient. */
function guessesAbout(
  { content, tool, recipients: option = [] }: Subject,
  variables: Variables,
): (Partial<Subject> & { why?: string })[] {
  const label = !tool && isPlainObject(content) ? content['tool'] : undefined;
  const named = typeof label === 'string' ? [{ tool: label }] : [];
  try {
    // The option does not end the guess, or a harmless address in it would hide the one in the words.
    const inDraft = option.length > 0 ? readRecipients(content, []) : variables.recipients;
    const recipients = inDraft.length === 0 ? variables.addresses : [];
    return recipients.length > variables.recipients.length
      ? [...named, { ...named[0], recipients, why: NO_RECIPIENT }]
      : named;
  } catch {
    // Every rule that needs the recipients has matched for this error.
    return named;
  }
}
