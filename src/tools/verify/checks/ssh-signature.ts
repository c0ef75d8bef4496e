import { spawnSync, type SpawnSyncReturns } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { InvalidConfigError, InvalidRequestError } from '../../../gate/errors.ts';
import type { SignatureCheck } from './report.ts';

/** Keeps a signature that was made for a commit or a file from counting as an override. */
const NAMESPACE = 'human-gate-override';

/** The `checkSignature` option for the text of an `allowed_signers` file. It runs `ssh-keygen`. */
export function sshSignatureCheck(allowedSigners: string, env = process.env): SignatureCheck {
  return ({ message, signature, user, ts }) => {
    if (user.includes('\0')) return false;
    const folder = mkdtempSync(join(tmpdir(), 'human-gate-signature-'));
    try {
      const [signersFile, signatureFile] = [join(folder, 'signers'), join(folder, 'signature')];
      writeFileSync(signersFile, allowedSigners.replace(/\r\n?/g, '\n'));
      writeFileSync(signatureFile, `${signature.trim()}\n`);
      // A key's validity is judged at the time of signing, as git does, so today's date changes nothing.
      const time = new Date(ts * 1000).toISOString().slice(0, 19).replace(/\D/g, '');
      const args = ['verify', '-f', signersFile, '-s', signatureFile, '-I', user, `-Overify-time=${time}`];
      return sshKeygen(args, message, { ...env, TZ: 'UTC' }).status === 0;
    } finally {
      rmSync(folder, { recursive: true, force: true });
    }
  };
}

/** `keyFile` is a private key, or the public half of one that `ssh-agent` holds. */
export function signWithSsh(message: string, keyFile: string, env: NodeJS.ProcessEnv): string {
  const { status, stdout, stderr } = sshKeygen(['sign', '-f', keyFile], message, env);
  if (status === 0) return stdout.trim();
  throw new InvalidRequestError(`Cannot sign with ${keyFile}. ${stderr.trim().split(/\r?\n/).at(-1)}`);
}

function sshKeygen(args: string[], input: string, env: NodeJS.ProcessEnv): SpawnSyncReturns<string> {
  const run = spawnSync('ssh-keygen', ['-Y', ...args, '-n', NAMESPACE], { input, env, encoding: 'utf8' });
  if ((run.error as NodeJS.ErrnoException | undefined)?.code === 'ENOENT') {
    throw new InvalidConfigError('Overrides need ssh-keygen on the PATH. Install OpenSSH 8.7 or later.');
  }
  return run;
}
