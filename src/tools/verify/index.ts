export { parseCoverage } from './checks/coverage-formats.ts';
export type { Artifacts, Report, ReportFinding, Repository, VerifyOptions } from './checks/report.ts';
export { sshSignatureCheck } from './checks/ssh-signature.ts';
export { verify } from './verify.ts';
