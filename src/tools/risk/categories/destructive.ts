import { publishes } from '../requests/publishes.ts';
import { asksForHelp, gitWords, lookUp, onlyLooks } from '../shell/arguments.ts';
import {
  argumentOf,
  excerpt,
  explain,
  isKnown,
  textOf,
  type CallStep,
  type CommandStep,
  type Rule,
} from '../step.ts';
import { callDestroys, commandDestroys } from './destructive/any-tool.ts';
import { DATA_COMMANDS, SQL_DESTROYS } from './destructive/data.ts';
import { GIT_COMMANDS } from './destructive/git.ts';
import { isSystemFolder, isCriticalPath, MACHINE_COMMANDS } from './destructive/machine.ts';
import { commandSends } from './external-send.ts';
import { commandDeletes } from './file-deletion.ts';

const RUNS_SQL = /\.(execute(script|many)?|exec|query|prepare|run|raw|\$executeRawUnsafe)$/;

export const destructive: Rule = {
  category: 'destructive',
  check(step) {
    if (step.kind === 'unreadable') return undefined;
    if (step.kind === 'redirect') {
      return isCriticalPath(step.path) && `Overwrites a disk or a system file: > ${excerpt(step.path)}`;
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
  const effectIn = (table: typeof DATA_COMMANDS): string | undefined =>
    Object.entries(table).find(([, tests]) => lookUp(tests, name)?.(step.args, step.input))?.[0];
  const onMachine = effectIn(MACHINE_COMMANDS);
  if (onMachine) return onMachine;
  const onData = effectIn(DATA_COMMANDS);
  if (onData) return onlyLooks(step.args) ? undefined : onData;
  if (!commandDestroys(step)) return undefined;
  // What a narrower category covers is left to it, so that switching that one off lets the command through.
  return commandDeletes(step) || publishes(step) || commandSends(step)
    ? undefined
    : 'Deletes or resets something';
}

function pathWrittenBy(call: CallStep): string | undefined {
  const { name, args, receiver } = call;
  if (/\.write_(text|bytes)$/.test(name)) return textOf(receiver?.args[0]);
  if (/\.(writeFile(Sync)?|createWriteStream)$/.test(name)) return textOf(args[0]);
  const mode = textOf(argumentOf(call, 1, 'mode'));
  return /(^|\.)open(Sync)?$/.test(name) && /[wa+]/.test(mode) && isKnown(mode) ? textOf(args[0]) : undefined;
}

/** SQLAlchemy and psycopg wrap a statement in `text()` and `SQL()`. */
function statementOf({ args: [first] }: CallStep): string {
  const wrapper = first?.type === 'name' ? first.origin : undefined;
  return textOf(wrapper && /(^|\.)(text|SQL)$/.test(wrapper.name) ? wrapper.args[0] : first);
}

function effectOfCall(call: CallStep): string | undefined {
  const { name } = call;
  const first = textOf(call.args[0]);
  if (isCriticalPath(pathWrittenBy(call) ?? '')) return 'Overwrites a disk or a system file';
  if (/\.(chmod|chown)(Sync)?$/.test(name) && isSystemFolder(first)) return 'Changes permissions widely';
  if (name.endsWith('.git.clean') || (name.endsWith('.git.reset') && first === '--hard'))
    return 'Discards work in git';
  if (RUNS_SQL.test(name) && SQL_DESTROYS.test(statementOf(call))) return 'Destroys stored data';
  return /\.(flushall|flushdb|drop_all|delete_?many)$/i.test(name) || callDestroys(call)
    ? 'Destroys stored data'
    : undefined;
}
