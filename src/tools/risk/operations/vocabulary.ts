import { isAmong } from '../shell/arguments.ts';

/** Verbs that lose something, whatever the tool. */
export const DESTROYS =
  'delete deletion destroy drop wipe nuke truncate terminate obliterate expunge shred teardown deprovision decommission undeploy revoke deregister reimage zap';
/** Verbs that lose something, except where that is routine, as in a package manager. */
export const REMOVES =
  'rm rmr rb del remove erase purge prune flush reset rollback downgrade forget drain evict unregister discard';
/** Verbs that lose something only when they are said of stored data. */
export const UNDOES =
  'clean cleanup clear empty down undo revert redo fresh restore recreate expire disable unset uninstall trim overwrite gc';
export const SENDS = 'send resend pay payout refund transfer withdraw';

export const READS =
  'get read list ls show describe help explain inspect view print cat search find grep can preview validate verify lint doctor why whoami retrieve completion exists expand wait';
export const CHANGES =
  'create add new generate gen g make init scaffold install i require update modify upgrade replace set put edit rename apply push pull clone checkout switch commit publish start restart stop enable cancel capture confirm finalize void use select open ssh cp copy write forward';
/** Harmless verbs that some tools use as nouns, as in `aws logs delete-log-group`. */
export const VERBS_OR_NOUNS =
  'log logs status info history diff plan test t spec bench check build compile serve dev watch tail top doc docs fmt format query dump export download scan audit label annotate patch scale branch bookmark revision template post';

export const STORED_DATA =
  'db database schema migrate migration table data dataset keyspace metadata collection index indices bucket queue topic stream offset subscription volume disk pool partition snapshot backup cluster instance stack namespace secret site storage sql pg postgres mysql redis mongo ecto flyway liquibase prisma alembic goose sqitch dbmate knex sequelize typeorm diesel sqlx drizzle atlas supabase';
/** What can be fetched or built again, or is only a setting of the tool. */
export const REBUILDABLE =
  'cache cached config context alias plugin extension component toolchain runtime virtualenv venv kernelspec dep dependency module hook completion watch tmp temp console debugger comment unused import output';
/** Removing one of these unlinks or tidies. Deleting one may lose it. */
export const LINKED =
  'repo remote source registry tag label package box image target tool link log dns route rewrite failed stat counter privilege host session worktree breakpoint';

const JOINED = [
  /^(delete|destroy|purge|unregister)(?!ing|css)([a-z]{3,})$/,
  /^(create|flush|drop|del|reset|wipe)(all|db|user|cluster|wal)$/,
  /^(send|pay)(mail|email|toaddress|many|coins|payment|invoice|rawtransaction)$/,
];

/** `db:migrate:undo`, `DeleteBucket` and `flushall`, as words in lower case. */
export function wordsIn(name: string): string[] {
  return name
    .slice(0, 100)
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z\d]+/)
    .flatMap(
      (word) =>
        JOINED.map((form) => form.exec(word))
          .find(Boolean)
          ?.slice(1) ??
        (word || []),
    );
}

/** Whether any of the words is one of these nouns, or its plural. */
export function mentions(words: string[], nouns: string): boolean {
  return words.some((word) =>
    [word, word.replace(/s$/, ''), word.replace(/es$/, ''), word.replace(/ies$/, 'y')].some((form) =>
      isAmong(form, nouns),
    ),
  );
}
