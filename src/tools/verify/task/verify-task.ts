import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { InvalidConfigError, InvalidRequestError } from '../../../gate/errors.ts';
import type { CommandRecord } from '../checks/acceptance.ts';
import { formatCommand, type CommandLine } from '../checks/command-line.ts';
import { parseJsonLines } from '../checks/parse-artifact.ts';
import type { Report, VerifyOptions } from '../checks/report.ts';
import { sshSignatureCheck } from '../checks/ssh-signature.ts';
import { verify } from '../verify.ts';
import { readArtifact, writeArtifact } from './artifact-files.ts';
import { filesOf, OVERRIDES, pathFrom, RECORDS, type Project } from './project.ts';
import { readReports, type ReportPaths } from './read-reports.ts';
import { readTask, type Diff } from './read-task.ts';
import { runCommand } from './run-command.ts';
import { readSigners } from './trusted-files.ts';

/** Hidden from the task's commands, which could use them to override, approve or call the judge. */
const GATE_SECRET = /^(?:VERIFY_OVERRIDE_SECRET|HUMAN_GATE_\w*(?:KEYS?|SECRET))$/;

export interface VerifyFlags extends ReportPaths, Pick<VerifyOptions, 'strict' | 'floor'> {
  base?: string;
  contract?: string;
  records?: string;
  signers?: string;
  allowHmac?: boolean;
  rerun?: boolean;
  channel?: string;
}

export async function verifyTask(
  project: Project,
  taskId: string,
  flags: VerifyFlags,
): Promise<{ report: Report; diff: Diff | undefined }> {
  const { report: reportFile, review: answerFile } = filesOf(taskId);
  // A run that stops with an error must not leave an earlier pass standing.
  rmSync(join(project.root, reportFile), { force: true });
  if (flags.channel !== undefined) rmSync(join(project.root, answerFile), { force: true });
  if (flags.previousCoverage && !flags.coverage)
    throw new InvalidRequestError('--previous-coverage needs --coverage.');

  const paths: ReportPaths & { records?: string } = {};
  for (const name of ['scopeReport', 'rules', 'coverage', 'previousCoverage', 'records'] as const) {
    if (flags[name]) paths[name] = pathFrom(project.root, flags[name]);
  }
  const crossCheck = flags.base !== undefined || flags.rerun === true;
  // The contract, signers and overrides are read before the task's commands run and can change them.
  const sources = {
    ...flags,
    crossCheck,
    inputs: Object.values(paths),
    withDiff: flags.channel !== undefined,
  };
  const { artifacts, contract, base, diff } = await readTask(project, taskId, sources);
  if (base && artifacts.repository?.commits[0]) project.tell(`Counting changes since ${base.slice(0, 7)}.`);
  const options = { ...flags, crossCheck, ...(await signatureChecks(project, flags, base)) };
  const overrides = await readArtifact(project, OVERRIDES, parseJsonLines);
  const records = flags.rerun
    ? await rerun(project, contract?.acceptance_criteria ?? [])
    : await readArtifact(project, paths.records ?? RECORDS, parseJsonLines);
  if (flags.records && records === undefined) project.tell(`There is no file at ${paths.records}.`);

  const report = verify(
    { ...artifacts, overrides, records, ...(await readReports(project, taskId, paths)) },
    options,
  );
  writeArtifact(project, reportFile, report);
  return { report, diff };
}

async function signatureChecks(
  project: Project,
  flags: VerifyFlags,
  base: string | undefined,
): Promise<VerifyOptions> {
  const { HUMAN_GATE_SIGNERS, VERIFY_OVERRIDE_SECRET } = project.env;
  if (flags.allowHmac && !VERIFY_OVERRIDE_SECRET) {
    throw new InvalidConfigError(
      '--allow-hmac needs VERIFY_OVERRIDE_SECRET in the environment. A .env file does not count.',
    );
  }
  const signers = flags.signers ?? HUMAN_GATE_SIGNERS;
  return {
    checkSignature: signers
      ? sshSignatureCheck(await readSigners(project, signers, base), project.env)
      : undefined,
    hmacSecret: flags.allowHmac ? VERIFY_OVERRIDE_SECRET : undefined,
  };
}

async function rerun(project: Project, commands: CommandLine[]): Promise<CommandRecord[]> {
  const env = Object.fromEntries(Object.entries(project.env).filter(([name]) => !GATE_SECRET.test(name)));
  const { root: cwd, tell } = project;
  const launch = { cwd, env, stdin: 'ignore', stdout: 'stderr', tell } as const;
  const records: CommandRecord[] = [];
  for (const command of commands) {
    tell(`Running ${formatCommand(command)}`);
    const { exit_code, interrupted } = await runCommand(command, launch);
    records.push({ command, exit_code });
    if (interrupted) break;
  }
  return records;
}
