import { z } from 'zod';
import { parseArtifact } from './parse-artifact.ts';
import { block, warn, type Report, type ReportFinding } from './report.ts';

const TOLERATED_DROP = 0.01;
// 0.81 - 0.80 is a little over 0.01 in floating point.
const ROUNDING = 1e-9;

const Fraction = z.number('expected a fraction from 0 to 1').min(0).max(1, 'write 85% as 0.85');
const Coverage = z.object({ current: Fraction, previous: Fraction.nullable().default(null) });

const percent = (fraction: number): string => `${Number((fraction * 100).toFixed(3))}%`;

export function checkCoverage(artifact: unknown, floor: number): Pick<Report, 'coverage' | 'findings'> {
  if (artifact === undefined)
    return { coverage: null, findings: [warn('coverage.missing', 'There is no coverage report.')] };
  const { value: coverage, problem } = parseArtifact(Coverage, artifact, 'The coverage report');
  if (!coverage) return { coverage: null, findings: [block('input.invalid', problem)] };

  const { current, previous } = coverage;
  const findings: ReportFinding[] = [];
  if (current < floor - ROUNDING) {
    findings.push(
      block('coverage.below_floor', `Coverage is ${percent(current)}, under the floor of ${percent(floor)}.`),
    );
  }
  if (previous !== null && previous - current > ROUNDING) {
    const detail = `Coverage fell from ${percent(previous)} to ${percent(current)}.`;
    const major = previous - current > TOLERATED_DROP + ROUNDING;
    findings.push(major ? block('coverage.regression', detail) : warn('coverage.minor_regression', detail));
  }
  return { coverage, findings };
}
