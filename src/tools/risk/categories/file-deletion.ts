import { asksForHelp, gitWords, isAmong, lookUp, onlyLooks, readArguments } from '../shell/arguments.ts';
import { always, withOption, withoutOption, withWord, type Test } from '../shell/conditions.ts';
import { excerpt, explain, type CallStep, type CommandStep, type Rule } from '../step.ts';

const withoutShortDryRun = withoutOption('-n', '-e -f --exclude --include --filter');
// rsync's -h is for readable sizes, and is no call for help.
const unlessDryRun: Test = (args) =>
  withoutShortDryRun(args) && !onlyLooks(args.filter((arg) => arg !== '-h'));

const COMMANDS: Record<string, Test> = {
  'rm grm rmdir unlink shred srm wipe rimraf del del-cli erase rd': always,
  'remove-item clear-content clear-recyclebin': (args) => !onlyLooks(args),
  robocopy: (args) =>
    args.some((arg) => /^\/(mir|purge|move?)$/i.test(arg)) && !args.some((arg) => /^\/l$/i.test(arg)),
  'trash trash-put trash-rm trash-empty': always,
  'find gfind': (args) => args.some((arg, at) => arg === '-delete' && !isAmong(args[at - 1], '-name -iname')),
  rsync: (args) => args.some((arg) => /^--(del|remove-s)/.test(arg)) && unlessDryRun(args),
  tar: withWord('--remove-files'),
  zip: withOption('-m --move'),
  cmake: (args) => args[0] === '-E' && isAmong(args[1], 'rm remove remove_directory'),
  cp: (args) => args.at(-2) === '/dev/null',
  mv: (args) => args.at(-1) === '/dev/null',
  gio: (args) => isAmong(args[0], 'trash remove'),
  'svn hg': (args) => isAmong(args[0], 'rm remove delete purge'),
  'hdfs hadoop': withWord('-rm -rmr -rmdir'),
  rclone: (args) => withWord('delete deletefile purge rmdir rmdirs sync move')(args) && unlessDryRun(args),
  az: (args) => args[0] === 'storage' && withWord('delete delete-batch remove')(args),
  'aws gsutil gcloud s3cmd s5cmd mc azcopy': (args) =>
    (withWord('rm rb del --delete --remove delete-object delete-objects')(args) ||
      args[0] === 'remove' ||
      (args.includes('rsync') && readArguments(args).has('-d --delete-unmatched-destination-objects'))) &&
    unlessDryRun(args),
};

const CALLS = [
  /^(os|posix)\.(remove|removedirs)$/,
  /(^|\.)(unlink|rmdir|rmtree|removedirs|send2trash|remove_tree|rimraf)(Sync)?$/,
  /(^|\.)(rmSync|removeSync|emptyDir|emptyDirSync|deleteAsync|deleteSync)$/,
  /(^|\.)(fs|fsp|fse|fsPromises|promises|fs-extra|graceful-fs|shelljs|Deno|aiofiles|sh|sftp)\.(\w+\.)?(rm|remove)$/,
  /^(rimraf|del|trash)(\.\w+)*$|^rm$|^Bun\.file\(\)\.delete$|\.delete_objects?$/,
];

export const fileDeletion: Rule = {
  category: 'file-deletion',
  check(step) {
    if (step.kind === 'redirect') return step.empties && `Empties a file: > ${excerpt(step.path)}`;
    if (step.kind === 'call') return callDeletes(step) && explain('Deletes files', step);
    return step.kind === 'command' && commandDeletes(step) && explain('Deletes files', step);
  },
};

function callDeletes({ name }: CallStep): boolean {
  return !name.includes('SharedMemory') && CALLS.some((pattern) => pattern.test(name));
}

export function commandDeletes(step: CommandStep): boolean {
  if (asksForHelp(step.args)) return false;
  const [subcommand, ...args] = gitWords(step);
  if (subcommand === 'rm') return !readArguments(args).has('--cached -n --dry-run');
  if (subcommand === 'worktree') return args[0] === 'remove' && readArguments(args).has('-f --force');
  return lookUp(COMMANDS, step.name)?.(step.args) ?? false;
}
