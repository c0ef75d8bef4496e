import { InvalidRequestError } from '../../gate/errors.ts';
import { checkAcceptance } from './checks/acceptance.ts';
import { checkContract, parseContract } from './checks/contract.ts';
import { checkCoverage } from './checks/coverage.ts';
import { applyOverrides } from './checks/overrides.ts';
import {
  block,
  blocks,
  type Artifacts,
  type Report,
  type ReportFinding,
  type VerifyOptions,
} from './checks/report.ts';
import { checkRules } from './checks/rules.ts';
import { checkScope } from './checks/scope.ts';

export const DEFAULT_FLOOR = 0.8;

/**
 * Says whether a task is done. It reads no file, clock, network or model, so the same artifacts give the
 * same report. An artifact that cannot be judged is a `block` finding, never an exception.
 */
export function verify(artifacts: Artifacts, options: VerifyOptions = {}): Report {
  const { strict = false, crossCheck = false, floor = DEFAULT_FLOOR } = options;
  if (typeof floor !== 'number' || !(floor >= 0 && floor <= 1)) {
    throw new InvalidRequestError('The coverage floor must be a fraction from 0 to 1, such as 0.8.');
  }
  const { value: contract, problem } = parseContract(artifacts.contract, artifacts.taskId);
  const { coverage, findings: ofCoverage } = checkCoverage(artifacts.coverage, floor);
  let found = [...checkRules(artifacts.rules), ...ofCoverage];
  if (contract) {
    const ofContract = [
      ...checkContract(contract, artifacts, crossCheck),
      ...checkAcceptance(contract, artifacts),
      ...checkScope(contract, artifacts, crossCheck),
    ];
    found = applyOverrides([...ofContract, ...found], contract, artifacts, options);
  } else found.unshift(block('contract.invalid', problem));
  const findings = found.map((finding): ReportFinding =>
    strict && finding.severity === 'warn' ? { ...finding, severity: 'block' } : finding,
  );
  return {
    task_id: artifacts.taskId,
    passed: !findings.some(blocks),
    strict,
    head_commit: artifacts.repository?.commits[0] ?? null,
    coverage,
    findings,
  };
}
