export { parseCoverage } from './coverage-formats.ts';
export type { Artifacts, Report, ReportFinding, Repository, VerifyOptions } from './report.ts';
export { sshSignatureCheck } from './ssh-signature.ts';
export { verify } from './verify.ts';
