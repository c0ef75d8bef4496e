import { asksForHelp, gitWords, isAmong, readArguments } from '../shell/arguments.ts';
import { excerpt, explain, isKnown, type CommandStep, type Rule } from '../step.ts';

// GitPython, pygit2, dulwich, simple-git and isomorphic-git. An array's `push` has none of these before it.
const PUSH_CALL =
  /(^|\.)(git|porcelain|origin|remote\(\)|remotes\.\w+|remotes\[\])\.push$|^(simple-git|isomorphic-git|simpleGit)\b(?!.*\.[a-z_]+\.push$).*\.push(Tags)?$/;

export const gitPush: Rule = {
  category: 'git-push',
  check(step) {
    if (step.kind === 'call') return PUSH_CALL.test(step.name) && explain('Pushes to a remote', step);
    if (step.kind !== 'command' || asksForHelp(step.args)) return undefined;
    const [subcommand = '', ...args] = gitWords(step);
    if (!isKnown(subcommand)) return `May push, as the subcommand is computed: git ${excerpt(subcommand)}`;
    if (!pushes(subcommand, args, step)) return undefined;
    const forced =
      readArguments(args, '-o').has('-f --force --force-with-lease --mirror') ||
      args.some((arg) => arg.startsWith('+'));
    return explain(forced ? 'Force-pushes to a remote' : 'Pushes to a remote', step);
  },
};

function pushes(subcommand: string, args: string[], step: CommandStep): boolean {
  if (isAmong(subcommand, 'push send-pack http-push')) return args[0] !== '-h';
  if (isAmong(subcommand, 'subtree lfs svn')) return args.some((arg) => isAmong(arg, 'push dcommit'));
  if (subcommand === 'flow') return args.includes('publish');
  if (step.name === 'gh-pages') return !readArguments(step.args).has('-n --no-push');
  if (step.name === 'mkdocs') return step.args[0] === 'gh-deploy';
  if (step.name === 'gh' && step.args[0] === 'repo') {
    return step.args.includes('--push') || (step.args[1] === 'sync' && /^\w/.test(step.args[2] ?? ''));
  }
  return isAmong(step.name, 'jj hg') && step.args.slice(0, 2).includes('push');
}
