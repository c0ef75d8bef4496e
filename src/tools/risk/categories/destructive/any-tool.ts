import { CLOUDS, MANAGES_WORKSPACE } from '../../operations/programs.ts';
import { readOperations, type Operation } from '../../operations/read-operations.ts';
import {
  DESTROYS,
  LINKED,
  mentions,
  READS,
  REBUILDABLE,
  REMOVES,
  STORED_DATA,
  UNDOES,
  VERBS_OR_NOUNS,
  wordsIn,
} from '../../operations/vocabulary.ts';
import { isAmong } from '../../shell/arguments.ts';
import type { CallStep, CommandStep } from '../../step.ts';
import { holdsDestructiveSql } from './data.ts';

// Their rules know which of their verbs are routine: `git reset`, `docker rm`, `systemctl reset-failed`.
const HAS_OWN_RULE =
  'git hub yadm gh glab docker podman nerdctl docker-compose podman-compose systemctl truncate psql mysql mariadb sqlite3';
const DATABASE_PROGRAM = /sql|db$|^(pg|mongo|redis|valkey|kafka|rabbitmq|influx|cypher|clickhouse)/;
const RUNS_STATEMENT =
  /^(-[ceqQ]|--?(command|execute|query|eval|sql)(=.*)?|query|sql|exec|execute|shell|runner|tinker)$/s;
const ACCEPTS_LOSS = /^((accept|allow)-data-loss|force-reset|full-refresh)$/;
const REBUILDS_SCHEMA = /\bmigrate (\w+ )*(refresh|zero)$|\b(schema|fixtures) load$/;
const NAMED_FOR_IT =
  /^(user|group|lv|vg|pv)(del|remove)$|^[a-z]+delete$(?<!undelete)|^remove-(?!module|variable|job|ps|alias|event|type|item$)/;

/** Whether a verb, a flag or a statement on the command line destroys something, whatever the program. */
export function commandDestroys(step: CommandStep): boolean {
  if (isAmong(step.name.replace(/^git-.*/, 'git'), HAS_OWN_RULE)) return false;
  return readOperations(step).some(
    (operation) =>
      verbDestroys(operation) ||
      nameDestroys(operation.program) ||
      flagDestroys(operation) ||
      statementDestroys(operation, step),
  );
}

/** A method such as `delete_bucket` or `db.users.drop()`. `cache.delete(key)` and its kin work in memory. */
export function callDestroys({ name, args, keywords }: CallStep): boolean {
  const path = name.split('.').map(wordsIn);
  const [verb, ...object] = path.pop() ?? [];
  const owner = path.flat();
  if (owner.length === 0 || !isAmong(verb, 'delete drop purge terminate truncate wipe obliterate downgrade'))
    return false;
  if (verb === 'downgrade') return mentions(owner, STORED_DATA);
  if (isAmong(owner[0], 'boto3 kubernetes')) return !mentions(object, 'object');
  if (object.length > 0) return mentions(object, STORED_DATA);
  return args.length + keywords.entries.size === 0 && mentions(owner, `${STORED_DATA} objects query`);
}

function isAboutData({ program, subject, object }: Operation): boolean {
  const tool = isAmong(program, MANAGES_WORKSPACE) ? [] : wordsIn(program);
  return mentions([...tool, ...subject, ...object], STORED_DATA) || DATABASE_PROGRAM.test(program);
}

function verbDestroys(operation: Operation): boolean {
  const { program, verb, subject, object, next, flags } = operation;
  const has = (names: string): boolean => flags.some((flag) => isAmong(flag.join('-'), names));
  const nouns = [...subject.slice(-1), ...object];
  if (isAmong(verb, DESTROYS)) {
    return isAmong(program, CLOUDS) || !mentions(nouns, REBUILDABLE) || mentions(object, STORED_DATA);
  }
  const isRoutine = subject[0] === 'cache' || mentions(nouns, `${REBUILDABLE} ${LINKED}`);
  if (isRoutine && !mentions(object, STORED_DATA)) return false;
  // These print the statements that they would run.
  if (isAmong(verb, 'rollback downgrade') && (object.at(-1) === 'sql' || has('sql'))) return false;
  if (isAmong(verb, 'push replace') && has('force')) return true;
  if (!isAmong(program, MANAGES_WORKSPACE)) {
    // `flush cache` names a kind of thing, where `del cache` and `drain cache` name one thing.
    const tidies = isAmong(verb, 'flush purge prune reset remove') && mentions([next.join()], REBUILDABLE);
    if (isAmong(verb, REMOVES)) return !tidies;
    // A tool that wants to be told "yes" is about to lose something.
    if (isAmong(verb, UNDOES) && has('yes force confirm auto-approve')) return true;
  }
  if (!isAboutData(operation)) return false;
  if (verb === 'update') return has('force') || next.join() === '0';
  return isAmong(verb, `${REMOVES} ${UNDOES}`) || REBUILDS_SCHEMA.test(subject.join(' '));
}

/** `dropdb`, `aws-nuke`, `reset-db.sh`, `Remove-AzVM`. */
function nameDestroys(program: string): boolean {
  const words = wordsIn(program);
  if (NAMED_FOR_IT.test(program)) return true;
  if (mentions(words, `${REBUILDABLE} test`)) return false;
  return (
    mentions(words, 'destroy nuke wipe') ||
    (mentions(words, `${DESTROYS} ${REMOVES}`) &&
      (mentions(words, `${STORED_DATA} user`) || DATABASE_PROGRAM.test(program)))
  );
}

function flagDestroys(operation: Operation): boolean {
  const { program, verb, subject, flags } = operation;
  if (flags.some((flag) => ACCEPTS_LOSS.test(flag.join('-')))) return !isAmong(verb, READS);
  if (isAmong(verb, `${READS} ${VERBS_OR_NOUNS}`) || isAmong(verb, 'create add generate set')) return false;
  return flags.some((flag) => {
    const [action, ...object] = isAmong(flag[0], 'force allow') ? flag.slice(1) : flag;
    if (mentions(object, `${REBUILDABLE} protection policy on after`) || action === 'deletion') return false;
    if (action === 'replace') return object.length === 0 && isAmong(subject.at(-1), 'import load');
    if (flag.join(' ') === 'no backup') return isAboutData(operation);
    if (action === 'vacuum') return object.length > 0;
    const isData = mentions(object, STORED_DATA);
    if (isAmong(program, MANAGES_WORKSPACE)) return isData && isAmong(action, DESTROYS);
    // `--drop-last` and `--truncate 80` mostly shape a program's output.
    const shapes = action === 'truncate' || (action === 'drop' && object.length > 0);
    if (!shapes && isAmong(action, `${DESTROYS} purge prune erase unregister`)) return true;
    return (
      isAmong(action, `${DESTROYS} ${REMOVES} clear down`) &&
      (isData || (object.length === 0 && isAboutData(operation)))
    );
  });
}

function statementDestroys({ program, verb }: Operation, { args, input }: CommandStep): boolean {
  if (isAmong(verb, `${READS} commit create add new`)) return false;
  return (
    (DATABASE_PROGRAM.test(program) || args.some((arg) => RUNS_STATEMENT.test(arg))) &&
    holdsDestructiveSql(args, input)
  );
}
