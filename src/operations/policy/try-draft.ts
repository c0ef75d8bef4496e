import { inspectContent } from '../../gate/content/checks/inspect-content.ts';
import { readContent } from '../../gate/content/content.ts';
import { messageOf } from '../../gate/errors.ts';
import { evaluatePolicy } from '../../gate/policy/evaluate.ts';
import type { Policy, RuleMatch, Subject } from '../../gate/policy/policy.ts';
import type { PolicyFile } from './policy-file.ts';

export type Draft = Omit<Subject, 'content' | 'findings'> & { content: unknown };

export interface Trial {
  matches: RuleMatch[];
  /** As conditions read them. `null` if one cannot be read. */
  recipients: string[] | null;
}

/** The rules that a draft would match at opening, by default at the level `policy`. */
export function tryDraft(policy: Policy, draft: Draft, internalDomains: readonly string[]): Trial {
  const { content } = readContent(draft.content);
  const { recipients, level = 'policy' } = draft;
  const findings = inspectContent(content, { internalDomains, recipients }).map(({ code }) => code);
  const subject = { ...draft, content, level, findings };
  const matches = evaluatePolicy(policy, subject);
  try {
    return { matches, recipients: policy.variablesOf(subject).recipients };
  } catch {
    return { matches, recipients: null };
  }
}

export interface ExampleResult {
  name: string;
  /** The file and line. */
  place: string;
  /** Empty if it passes. */
  failures: string[];
}

export function runExamples(file: PolicyFile, internalDomains: readonly string[]): ExampleResult[] {
  return (file.document.examples ?? []).map(({ name, matches: expected, ...draft }, at) => {
    const place = file.placeOf(['examples', at]);
    try {
      const { matches } = tryDraft(file.policy, draft, internalDomains);
      const missing = expected.filter((one) => !matches.some((match) => match.name === one));
      const extra = matches.filter((match) => !expected.includes(match.name));
      const failures = [
        ...missing.map((rule) => `${rule} should match, and does not.`),
        ...extra.map((match) => `${match.name} should not match, and does. ${match.error ?? ''}`.trim()),
      ];
      return { name, place, failures };
    } catch (error) {
      return { name, place, failures: [messageOf(error)] };
    }
  });
}
