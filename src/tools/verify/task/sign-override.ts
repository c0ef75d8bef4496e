import { InvalidRequestError } from '../../../gate/errors.ts';
import { digestOf, parseContract } from '../checks/contract.ts';
import { OverrideRow, signedMessage } from '../checks/override-row.ts';
import { isLiftable, LIFTABLE_CODES } from '../checks/report.ts';
import { signWithSsh, sshSignatureCheck } from '../checks/ssh-signature.ts';
import { appendRow } from './artifact-files.ts';
import { tryGit } from './git.ts';
import { OVERRIDES, type Project } from './project.ts';
import { readTask } from './read-task.ts';
import { readSigners } from './trusted-files.ts';

export type OverrideFlags = Partial<Record<'reason' | 'key' | 'user' | 'signers' | 'contract', string>>;

export async function signOverride(
  project: Project,
  taskId: string,
  code: string,
  flags: OverrideFlags,
): Promise<OverrideRow> {
  if (!isLiftable(code)) {
    refuse(`${code} cannot be overridden. These can: ${LIFTABLE_CODES.join(', ')}.`);
  }
  const reason = OverrideRow.shape.reason.safeParse(flags.reason?.trim()).data;
  if (!reason) refuse('An override needs a reason. Pass --reason "why this is acceptable".');
  // Never git's own signing key by default: an agent that may commit must not thereby override.
  const key = flags.key ?? project.env.HUMAN_GATE_SIGNING_KEY;
  if (!key) refuse('An override needs an SSH key. Pass --key FILE, or set HUMAN_GATE_SIGNING_KEY.');

  const { artifacts, base } = await readTask(project, taskId, { contract: flags.contract });
  const { value: contract, problem } = parseContract(artifacts.contract, taskId);
  if (!contract) refuse(problem);
  const head = artifacts.repository?.commits[0];
  if (!head) refuse('An override is tied to a commit, and there is none here.');
  const user = OverrideRow.shape.user_id.safeParse(
    flags.user ?? tryGit(project, ['config', 'user.email']),
  ).data;
  if (!user) refuse('An override names its signer. Pass --user with your name in the allowed signers.');

  const fields = {
    task_id: taskId,
    finding_code: code,
    reason,
    user_id: user,
    head_commit: head,
    ts: Math.floor(Date.now() / 1000),
    tree: artifacts.repository?.trees?.whole,
    contract: digestOf(contract),
  };
  const message = signedMessage(fields);
  const signature = signWithSsh(message, key, project.env);
  const signers = flags.signers ?? project.env.HUMAN_GATE_SIGNERS;
  const accepts = signers && sshSignatureCheck(await readSigners(project, signers, base), project.env);
  if (accepts && !accepts({ message, signature, user, ts: fields.ts })) {
    refuse(`${signers} does not list this key for ${user}, so the override would not count.`);
  }
  const row = { ...fields, signature };
  appendRow(project, OVERRIDES, row);
  return row;
}

function refuse(message: string): never {
  throw new InvalidRequestError(message);
}
