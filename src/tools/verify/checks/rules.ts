import { z } from 'zod';
import { parseArtifact } from './parse-artifact.ts';
import { block, type ReportFinding } from './report.ts';

const RuleReport = z.array(
  z.object({
    slug: z.string().min(1),
    category: z.string().optional().catch(undefined),
    passed: z.boolean(),
    severity: z
      .string()
      .trim()
      .toLowerCase()
      .pipe(z.enum(['block', 'warn', 'info']))
      .catch('block'),
  }),
);

export function checkRules(artifact: unknown): ReportFinding[] {
  if (artifact === undefined) return [];
  const { value: rules, problem } = parseArtifact(RuleReport, artifact, 'The rule report');
  if (!rules) return [block('input.invalid', problem)];
  return rules
    .filter((rule) => !rule.passed)
    .map(({ slug, category, severity }) => ({
      code: 'rule.failed',
      severity,
      detail: `Rule ${slug}${category ? ` (${category})` : ''} did not pass.`,
    }));
}
