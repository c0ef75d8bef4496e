import { messageOf } from '../errors.ts';
import type { Policy, RuleMatch, Subject } from './policy.ts';

/** Every rule that matches, in the file's order. It never throws: a condition that fails counts as a match. */
export function evaluatePolicy(policy: Policy, subject: Subject): RuleMatch[] {
  const variables = policy.variablesOf(subject);
  const matches: RuleMatch[] = [];
  for (const rule of policy.rules) {
    try {
      if (rule.holds(variables)) matches.push(structuredClone(rule.effect));
    } catch (error) {
      matches.push({ ...structuredClone(rule.effect), error: messageOf(error) });
    }
  }
  return matches;
}
