import { posix } from 'node:path';
import { asksForHelp, DOCKER_OPTIONS, gitWords, KUBECTL_OPTIONS } from '../shell/arguments.ts';
import { isAmong, lookUp, readArguments } from '../shell/arguments.ts';
import { excerpt, explain, HOLE, isKnown, textOf } from '../step.ts';
import type { CallStep, CommandStep, Rule } from '../step.ts';

type Test = (args: string[], input: string | undefined) => boolean;

const always: Test = () => true;
const withOption =
  (options: string): Test =>
  (args) =>
    readArguments(args).has(options);
const withoutOption =
  (options: string): Test =>
  (args) =>
    !readArguments(args).has(options);
const withWord =
  (words: string): Test =>
  (args) =>
    args.some((arg) => isAmong(arg, words));
const subcommand =
  (names: string, valued = ''): Test =>
  (args) =>
    isAmong(readArguments(args, valued).operands[0], names) &&
    !args.some((arg) => arg.startsWith('--dry-run'));

const HARMLESS_DEVICE =
  /^\/dev\/(null|zero|full|u?random|std(in|out|err)|tty\w*|console|kmsg)$|^\/dev\/(fd|pts|shm|tcp|udp)\//;
const SYSTEM_FILE = /^\/(boot\/|proc\/sysrq-trigger$|etc\/(passwd|shadow|group|sudoers|fstab)$)/;
const SYSTEM_FOLDER = new RegExp(
  String.raw`^(/|~|${HOLE}HOME|/(home|Users)(/[^/]+)?|/(bin|boot|dev|etc|lib|lib64|opt|root|sbin|srv|sys|usr|var|System)|/usr/(s?bin|lib))$`,
);
const SQL_DESTROYS =
  /(^|[;\n])[ \t]{0,99}(drop\s+(table|database|schema|keyspace)|truncate\s|delete\s+from|alter\s+table\s+\S+\s+drop\s+column)|\.(dropDatabase|drop|deleteMany)\(/i;

function isVital(path: string): boolean {
  const normal = posix.normalize(path);
  return (normal.startsWith('/dev/') && !HARMLESS_DEVICE.test(normal)) || SYSTEM_FILE.test(normal);
}

function isSystemFolder(path: string): boolean {
  return SYSTEM_FOLDER.test(posix.normalize(path.replace(/\/\*$/, '/')).replace(/(?<=.)\/$/, ''));
}

const changesPermissions: Test = (args) => {
  const line = readArguments(args);
  const opensUp = line.operands.some((mode) => /^([0-7]?(777|666|000)|[ugo]?[ao][+=]r?wx?)$/.test(mode));
  return line.operands.some(
    (path) =>
      isSystemFolder(path) ||
      SYSTEM_FILE.test(path) ||
      (opensUp && (line.has('-R --recursive') || /^\/(etc|usr|var|bin|root|dev)\/|\.ssh\b/.test(path))),
  );
};

const removesVolumes: Test = (args) => {
  const line = readArguments(args, DOCKER_OPTIONS.replace(' -f ', ' '));
  const [first, second] = line.operands;
  if (isAmong(first, 'run exec')) return false;
  if (line.operands.includes('down')) return line.has('-v --volumes');
  return second === 'prune' || (first === 'volume' && isAmong(second, 'rm remove'));
};

/** By effect, the programs that can have it and the test for when they do. */
const COMMANDS: Record<string, Record<string, Test>> = {
  'Overwrites a disk or a system file': {
    'mkfs mke2fs mkswap mkdosfs mkntfs newfs blkdiscard cfdisk format-volume clear-disk': always,
    'lvremove vgremove pvremove pvcreate lvreduce': always,
    'fdisk gdisk': withoutOption('-l --list -x -h -V'),
    sfdisk: withoutOption('-l --list -d --dump -J --json -s -V --verify'),
    sgdisk: withOption('-Z -z -o -d -n -g --zap-all --zap --clear --delete --new'),
    parted: (args) =>
      withWord('mklabel mktable mkpart rm resizepart set')(args, undefined) ||
      !withWord('-l --list print')(args, undefined),
    wipefs: (args) => readArguments(args).has('-a --all -o --offset') && !args.includes('-n'),
    badblocks: withOption('-w'),
    'cryptsetup nvme': withWord('luksFormat luksErase erase format sanitize'),
    'mdadm hdparm': withWord('--create --zero-superblock --security-erase'),
    'zfs zpool': subcommand('destroy rollback labelclear'),
    diskutil: (args) =>
      /^(erase|secureErase|zeroDisk|randomDisk|partitionDisk|reformat)/i.test(args[0] ?? ''),
    'dd dcfldd': (args) =>
      args.some(
        (arg) => arg.startsWith('of=') && (isVital(arg.slice(3)) || (/^of=.\w+$/.test(arg) && !isKnown(arg))),
      ),
    'tee shred': (args) => args.some(isVital),
    'cp mv ddrescue': (args) => isVital(args.at(-1) ?? ''),
  },
  'Empties a file': {
    truncate: (args) => readArguments(args, '-s --size').values('-s --size').includes('0'),
  },
  'Changes permissions widely': { 'chmod chown chgrp': changesPermissions },
  'Shuts down or restarts the machine': {
    'reboot halt poweroff restart-computer stop-computer': always,
    shutdown: withoutOption('-c -k --show'),
    'init telinit': subcommand('0 1 6'),
    'systemctl loginctl launchctl': subcommand(
      'reboot poweroff halt kexec soft-reboot suspend hibernate rescue emergency',
    ),
    kill: (args) => args.length > 1 && isAmong(args.at(-1), '-1 1') && !isAmong(args[0], '-0 -l'),
    killall5: always,
  },
  'Removes system settings': {
    crontab: withOption('-r'),
    'userdel deluser': always,
    'iptables ip6tables': withWord('-F --flush'),
  },
  'Destroys stored data': {
    'psql mysql mariadb sqlite3 duckdb mongo mongosh clickhouse-client sqlcmd cqlsh': (args, input) =>
      [...args, input ?? ''].some((text) => SQL_DESTROYS.test(text.replace(/^--\w+=/, ''))),
    dropdb: always,
    mysqladmin: withWord('drop'),
    'redis-cli valkey-cli': (args) => args.some((arg) => /^flush(all|db)$/i.test(arg)),
    'prisma supabase': withWord('reset --force-reset'),
    'rails rake': withWord('db:drop db:reset'),
    'docker podman nerdctl': removesVolumes,
    'docker-compose podman-compose': (args) => removesVolumes(['compose', ...args], undefined),
  },
  'Destroys infrastructure': {
    'terraform tofu terragrunt pulumi cdk': (args) =>
      !args.includes('plan') && withWord('destroy -destroy')(args, undefined),
    'kubectl oc': subcommand('delete drain', KUBECTL_OPTIONS),
    helm: subcommand('uninstall delete', KUBECTL_OPTIONS),
    'aws gcloud az doctl eksctl fly flyctl heroku': (args) =>
      args.some((arg) => /^(delete(?!-object)|terminate)(-[a-z-]+)?$|^(\w+:)?destroy$/.test(arg)),
  },
};

const discardsPaths: Test = (args) =>
  readArguments(args, '-b -B').has('-f --force') ||
  args.includes('.') ||
  (args.includes('--') && args.at(-1) !== '--');

const GIT: Record<string, Test> = {
  reset: withOption('--hard'),
  // Without -f it still deletes where clean.requireForce is off.
  clean: (args) => !readArguments(args, '-e').has('-n --dry-run -h'),
  checkout: discardsPaths,
  switch: withOption('-f --force --discard-changes'),
  restore: (args) => {
    const line = readArguments(args, '-s');
    return !line.has('-S --staged') || line.has('-W --worktree');
  },
  branch: (args) => {
    const line = readArguments(args);
    return line.has('-D') || (line.has('-d --delete') && line.has('-f --force'));
  },
  stash: subcommand('drop clear'),
  reflog: subcommand('expire delete'),
  gc: withWord('--prune=now --prune=all'),
  'update-ref': withOption('-d'),
  'filter-branch filter-repo': withoutOption('--analyze --dry-run'),
};

export const destructive: Rule = {
  category: 'destructive',
  check(step) {
    if (step.kind === 'unreadable') return undefined;
    if (step.kind === 'redirect') {
      return isVital(step.path) && `Overwrites a disk or a system file: > ${excerpt(step.path)}`;
    }
    const effect = step.kind === 'call' ? effectOfCall(step) : effectOfCommand(step);
    return effect && explain(effect, step);
  },
};

function effectOfCommand(step: CommandStep): string | undefined {
  if (asksForHelp(step.args)) return undefined;
  const [gitCommand, ...gitArgs] = gitWords(step);
  if (lookUp(GIT, gitCommand)?.(gitArgs, undefined)) return 'Discards work in git';
  const name = step.name.replace(/^(mkfs|newfs)[._].*/, '$1');
  return Object.entries(COMMANDS).find(([, tests]) => lookUp(tests, name)?.(step.args, step.input))?.[0];
}

function effectOfCall({ name, args }: CallStep): string | undefined {
  const [first = '', second = ''] = args.slice(0, 2).map(textOf);
  const writes = /(^|\.)open(Sync)?$/.test(name)
    ? /[wa+]/.test(second) && isKnown(second)
    : /\.(writeFile(Sync)?|createWriteStream)$/.test(name);
  if (writes && isVital(first)) return 'Overwrites a disk or a system file';
  if (/\.(chmod|chown)(Sync)?$/.test(name) && isSystemFolder(first)) return 'Changes permissions widely';
  if (/\.git\.clean$/.test(name) || (/\.git\.reset$/.test(name) && first === '--hard'))
    return 'Discards work in git';
  if (/\.(execute|executescript|exec|query)$/.test(name) && SQL_DESTROYS.test(first))
    return 'Destroys stored data';
  return /\.(flushall|flushdb|drop_all|dropDatabase|drop_database)$/.test(name)
    ? 'Destroys stored data'
    : undefined;
}
