import { execFileSync, spawn, type ChildProcess } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, chownSync, mkdirSync, mkdtempSync, readdirSync, readFileSync } from 'node:fs';
import { renameSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { afterAll, beforeAll, vi } from 'vitest';
import { freePort } from './free-port.ts';
import { findProgram } from './programs.ts';

const program = () => findProgram('dovecot') ?? 'dovecot';
const print = (command: string, ...args: string[]) =>
  execFileSync(command, args, { encoding: 'utf8' }).trim();

/** Dovecot 2.4 changed the syntax of its settings, and no longer takes the password as an OAuth2 token. */
export const isDovecot23 = () => print(program(), '--version').startsWith('2.3');

/** Dovecot refuses to keep mail as root. */
function mailOwner() {
  const isRoot = process.getuid?.() === 0;
  const id = (flag: string) => print('id', flag, ...(isRoot ? ['nobody'] : []));
  return { isRoot, user: id('-un'), group: id('-gn'), uid: Number(id('-u')), gid: Number(id('-g')) };
}

function settings(
  folder: string,
  port: number,
  { isRoot, user, group, uid, gid }: ReturnType<typeof mailOwner>,
) {
  const versioned = isDovecot23()
    ? `disable_plaintext_auth = no
       auth_mechanisms = plain xoauth2
       mail_location = maildir:${folder}/mail/%u
       passdb {
         driver = static
         args = password=test
       }
       userdb {
         driver = static
       }`
    : `dovecot_config_version = 2.4.0
       dovecot_storage_version = 2.4.0
       auth_allow_cleartext = yes
       mail_driver = maildir
       mail_path = ${folder}/mail/%{user}
       passdb static {
         password = test
       }`;
  const unprivileged = `default_login_user = ${user}
    default_internal_user = ${user}
    default_internal_group = ${group}`;
  return `${versioned}
    protocols = imap
    listen = 127.0.0.1
    base_dir = ${folder}/run
    state_dir = ${folder}/state
    log_path = ${folder}/dovecot.log
    ssl = no
    auth_failure_delay = 0
    mail_uid = ${uid}
    mail_gid = ${gid}
    first_valid_uid = 1
    ${isRoot ? '' : unprivileged}
    service anvil {
      ${isRoot ? '' : 'chroot ='}
      unix_listener anvil-auth-penalty {
        mode = 0
      }
    }
    service imap-login {
      ${isRoot ? '' : 'chroot ='}
      inet_listener imap {
        port = ${port}
      }
      inet_listener imaps {
        port = 0
      }
    }
  `;
}

/** A private IMAP server on loopback. `kill` and `restart` keep its port and its mail. */
async function startDovecot() {
  // Not under TMPDIR, which can be too long for a socket's path or closed to the mail's owner.
  const folder = mkdtempSync('/tmp/human-gate-imap-');
  const owner = mailOwner();
  const port = await freePort();
  let server: ChildProcess;

  function makeFolder(...path: string[]) {
    mkdirSync(join(folder, ...path));
    chownSync(join(folder, ...path), owner.uid, owner.gid);
  }

  async function restart() {
    // In a process group of its own, which the shell ends if the test process dies and so closes the pipe.
    const script = '"$0" -F -c "$1" & read -r _; kill -s KILL -- -$$';
    const args = ['-c', script, program(), join(folder, 'dovecot.conf')];
    server = spawn('sh', args, { stdio: ['pipe', 'inherit', 'inherit'], detached: true });
    const greets = async () => {
      const socket = connect(port, '127.0.0.1');
      await once(socket, 'data').finally(() => socket.destroy());
    };
    await vi.waitFor(greets, { timeout: 30_000 }).catch(() => {
      throw new Error(`Dovecot did not start:\n${readFileSync(join(folder, 'dovecot.log'), 'utf8')}`);
    });
  }

  /** Ends the server's own process group, so that open sessions drop as in a crash. */
  async function kill() {
    if (server.exitCode !== null || server.signalCode !== null) return;
    process.kill(-server.pid!, 'SIGKILL');
    await once(server, 'exit');
    rmSync(join(folder, 'run', 'master.pid'), { force: true });
  }

  async function stop() {
    await kill();
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }

  /** A new, empty mailbox. It takes mail even while the server is down. */
  function mailbox() {
    const user = randomUUID();
    const path = (...parts: string[]) => join(folder, 'mail', user, ...parts);
    let delivered = 0;
    for (const part of ['', 'tmp', 'new', 'cur']) makeFolder('mail', user, part);

    function deliver(raw: Uint8Array | string, receivedAt = new Date()) {
      const name = `${1_000_000_000 + ++delivered}.test`;
      writeFileSync(path('tmp', name), raw);
      chownSync(path('tmp', name), owner.uid, owner.gid);
      utimesSync(path('tmp', name), receivedAt, receivedAt);
      renameSync(path('tmp', name), path('new', name));
    }

    /** The flags of each message that a client has come across, in order: `S` is seen, `F` is flagged. */
    const flags = () =>
      readdirSync(path('cur'))
        .sort()
        .map((name) => name.split(':2,')[1]);

    return { user, url: `imap://${user}:test@127.0.0.1:${port}`, deliver, flags };
  }

  chmodSync(folder, 0o755);
  makeFolder('mail');
  writeFileSync(join(folder, 'dovecot.conf'), settings(folder, port, owner));
  await restart();
  return { port, mailbox, kill, restart, stop };
}

/** One server for the enclosing suite. Its members are there once the tests run. */
export function dovecotForSuite() {
  const dovecot = {} as Awaited<ReturnType<typeof startDovecot>>;
  beforeAll(async () => {
    Object.assign(dovecot, await startDovecot());
  });
  afterAll(() => dovecot.stop());
  return dovecot;
}
