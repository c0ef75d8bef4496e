import { asksForHelp, gitWords, lookUp } from '../shell/arguments.ts';
import { excerpt, explain, isKnown, textOf, type CallStep, type CommandStep, type Rule } from '../step.ts';
import { DATA_COMMANDS, SQL_DESTROYS } from './destructive/data.ts';
import { GIT_COMMANDS } from './destructive/git.ts';
import { isSystemFolder, isVital, MACHINE_COMMANDS } from './destructive/machine.ts';

const COMMANDS = Object.entries({ ...MACHINE_COMMANDS, ...DATA_COMMANDS });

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
  if (lookUp(GIT_COMMANDS, gitCommand)?.(gitArgs)) return 'Discards work in git';
  const name = step.name.replace(/^(mkfs|newfs)[._].*/, '$1');
  return COMMANDS.find(([, tests]) => lookUp(tests, name)?.(step.args, step.input))?.[0];
}

function effectOfCall({ name, args }: CallStep): string | undefined {
  const [first = '', second = ''] = args.slice(0, 2).map(textOf);
  const writes = /(^|\.)open(Sync)?$/.test(name)
    ? /[wa+]/.test(second) && isKnown(second)
    : /\.(writeFile(Sync)?|createWriteStream)$/.test(name);
  if (writes && isVital(first)) return 'Overwrites a disk or a system file';
  if (/\.(chmod|chown)(Sync)?$/.test(name) && isSystemFolder(first)) return 'Changes permissions widely';
  if (name.endsWith('.git.clean') || (name.endsWith('.git.reset') && first === '--hard'))
    return 'Discards work in git';
  if (/\.(execute|executescript|exec|query)$/.test(name) && SQL_DESTROYS.test(first))
    return 'Destroys stored data';
  return /\.(flushall|flushdb|drop_all|dropDatabase|drop_database)$/.test(name)
    ? 'Destroys stored data'
    : undefined;
}
