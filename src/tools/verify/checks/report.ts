import type { Finding } from '../../../gate/gate.ts';

/** The codes that a signed override can lift. Invalid input has to be fixed instead. */
export const LIFTABLE_CODES = [
  'acceptance.missing',
  'acceptance.failed',
  'acceptance.stale',
  'feedback.null_exit',
  'contract.changed',
  'scope.forbidden',
  'scope.off_scope',
  'rule.failed',
  'coverage.below_floor',
  'coverage.regression',
  'coverage.minor_regression',
  'coverage.missing',
] as const;

export const isLiftable = (code: string): boolean => LIFTABLE_CODES.some((liftable) => liftable === code);

export interface ReportFinding {
  code:
    | (typeof LIFTABLE_CODES)[number]
    | 'contract.invalid'
    | 'contract.literal_glob'
    | 'input.invalid'
    | 'scope.unknown'
    | 'scope.unreported'
    | 'override.invalid'
    | 'override.stale';
  severity: Finding['severity'];
  detail: string;
  /** Every file concerned, where `detail` names only the first few. */
  files?: string[];
  /** Who lifted the finding and why. It keeps its severity, and no longer fails the task. */
  override?: { user_id: string; reason: string; head_commit: string; ts: number };
}

export interface Report {
  task_id: string;
  passed: boolean;
  strict: boolean;
  head_commit: string | null;
  coverage: { current: number; previous: number | null } | null;
  findings: ReportFinding[];
}

/**
 * A task's artifacts as parsed JSON, unchecked. Leave out one that does not exist, and give an `Error` in
 * place of one, or of a line, that could not be read.
 */
export interface Artifacts {
  taskId: string;
  contract: unknown;
  /** The contract as it stood when the task began. */
  originalContract?: unknown;
  scopeReport?: unknown;
  records?: unknown[] | Error | undefined;
  rules?: unknown;
  coverage?: unknown;
  overrides?: unknown[] | Error | undefined;
  repository?: Repository | undefined;
}

/** What version control knows of the task. */
export interface Repository {
  /** The head commit, then each earlier one that differs from it in the gate's own files alone. */
  commits: string[];
  /** Every path that the task added, changed or removed. Leave out when that is not known. */
  touched?: string[] | undefined;
  /** The task's base commit is unknown, so `touched` holds only uncommitted work. */
  baseUnknown?: boolean | undefined;
  /** Digests of the files: as they are, without the reports that were named, without any stray, and as committed. */
  trees?: { whole: string; withoutReports: string; withoutStrays: string; committed: string } | undefined;
  /** A change is staged that the files on disk do not show, so no digest covers it. */
  stagedApart?: boolean | undefined;
}

export interface VerifyOptions {
  /** Turns every `warn` into a `block`. */
  strict?: boolean | undefined;
  /**
   * Distrusts the task's own reports: `repository` counts even beside a scope report, and a loosened contract
   * or unknown writes block.
   */
  crossCheck?: boolean | undefined;
  /** The least coverage that passes, as a fraction. Default 0.8. */
  floor?: number | undefined;
  /** Whether an SSH signature is that user's. Without it, no SSH-signed row lifts anything. */
  checkSignature?: SignatureCheck | undefined;
  /** Opts in to HMAC-signed rows. Whoever holds the secret can also sign. */
  hmacSecret?: string | undefined;
}

export type SignatureCheck = (signed: {
  message: string;
  signature: string;
  user: string;
  ts: number;
}) => boolean;

const withSeverity =
  (severity: Finding['severity']) =>
  (code: ReportFinding['code'], detail: string): ReportFinding => ({ code, severity, detail });

export const block = withSeverity('block');
export const warn = withSeverity('warn');

export const blocks = (finding: ReportFinding): boolean => finding.severity === 'block' && !finding.override;
