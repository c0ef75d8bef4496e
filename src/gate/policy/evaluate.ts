import { messageOf } from '../errors.ts';
import type { Policy, RuleMatch, Subject } from './policy.ts';

/** Every rule that matches, in the file's order. It never throws: a condition that fails counts as a match. */
export function evaluatePolicy(policy: Policy, subject: Subject): RuleMatch[] {
  const variables = policy.variablesOf(subject);
  return policy.rules.flatMap((rule): RuleMatch[] => {
    try {
      return rule.holds(variables) ? [structuredClone(rule.effect)] : [];
    } catch (error) {
      return [{ ...structuredClone(rule.effect), error: messageOf(error) }];
    }
  });
}
