import { readArguments } from '../../shell/arguments.ts';
import { subcommand, withOption, withoutOption, withWord, type Test } from '../../shell/conditions.ts';

const discardsPaths: Test = (args) =>
  readArguments(args, '-b -B').has('-f --force') ||
  args.includes('.') ||
  (args.includes('--') && args.at(-1) !== '--');

/** The subcommands that can lose work which was never pushed. */
export const GIT_COMMANDS: Record<string, Test> = {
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
