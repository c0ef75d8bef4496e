import { asksForHelp, gitWords, isAmong, lookUp, readArguments } from '../shell/arguments.ts';
import { always, withOption, withoutOption, withWord, type Test } from '../shell/conditions.ts';
import { explain, type CallStep, type CommandStep, type Rule } from '../step.ts';

const unlessDryRun = withoutOption('-n --dry-run --dryrun', '-e -f --exclude --include --filter');

const COMMANDS: Record<string, Test> = {
  'rm grm rmdir unlink shred srm wipe rimraf del del-cli erase rd remove-item': always,
  'trash trash-put trash-rm trash-empty': always,
  'find gfind': (args) => args.some((arg, at) => arg === '-delete' && !isAmong(args[at - 1], '-name -iname')),
  rsync: (args) => args.some((arg) => /^--(del|remove-s)/.test(arg)) && unlessDryRun(args),
  tar: withWord('--remove-files'),
  zip: withOption('-m --move'),
  cmake: (args) => args[0] === '-E' && isAmong(args[1], 'rm remove remove_directory'),
  mv: (args) => args.at(-1) === '/dev/null',
  gio: (args) => isAmong(args[0], 'trash remove'),
  'svn hg': (args) => isAmong(args[0], 'rm remove delete purge'),
  'hdfs hadoop': withWord('-rm -rmr -rmdir'),
  rclone: (args) => withWord('delete deletefile purge rmdir rmdirs sync')(args) && unlessDryRun(args),
  az: (args) => args[0] === 'storage' && withWord('delete delete-batch remove')(args),
  'aws gsutil gcloud s3cmd mc': (args) =>
    (withWord('rm rb del --delete delete-object delete-objects')(args) ||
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
    if (step.kind === 'call') return callDeletes(step) && explain('Deletes files', step);
    return step.kind === 'command' && commandDeletes(step) && explain('Deletes files', step);
  },
};

function callDeletes({ name }: CallStep): boolean {
  return !name.includes('SharedMemory') && CALLS.some((pattern) => pattern.test(name));
}

function commandDeletes(step: CommandStep): boolean {
  if (asksForHelp(step.args)) return false;
  const [subcommand, ...args] = gitWords(step);
  if (subcommand === 'rm') return !readArguments(args).has('--cached -n --dry-run');
  if (subcommand === 'worktree') return args[0] === 'remove' && readArguments(args).has('-f --force');
  return lookUp(COMMANDS, step.name)?.(step.args) ?? false;
}
