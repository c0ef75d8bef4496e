import { DOCKER_OPTIONS, isAmong, KUBECTL_OPTIONS, readArguments } from '../../shell/arguments.ts';
import { always, subcommand, withOption, withWord, type Test } from '../../shell/conditions.ts';

const STATEMENT_START = String.raw`(^|[;\n]|\*/|\bas ?\()[ \t]{0,99}`;
const STATEMENTS = [
  String.raw`drop\s+(table|database|schema|keyspace|owned|index|view|materialized)`,
  String.raw`truncate\s+[^\s-]`,
  String.raw`delete\s+from`,
  String.raw`alter\s+table\s[^;]{0,200}?\bdrop\s+(?!\s|(constraint|default|not|foreign|primary|check)\b)`,
];
export const SQL_DESTROYS = new RegExp(
  String.raw`${STATEMENT_START}(${STATEMENTS.join('|')})|\.(dropDatabase|drop|deleteMany)\(`,
  'i',
);

const removesVolumes: Test = (args) => {
  const line = readArguments(args, DOCKER_OPTIONS.replace(' -f ', ' '));
  const [first, second] = line.operands;
  if (isAmong(first, 'run exec')) return false;
  if (line.operands.includes('down') || (first === 'compose' && second === 'rm'))
    return line.has('-v --volumes');
  return second === 'prune' || (first === 'volume' && isAmong(second, 'rm remove'));
};

export const DATA_COMMANDS: Record<string, Record<string, Test>> = {
  'Destroys stored data': {
    'psql mysql mariadb sqlite3 duckdb mongo mongosh clickhouse-client sqlcmd cqlsh': (args, input) =>
      [...args, input ?? ''].some((text) => SQL_DESTROYS.test(text.replace(/^(--\w+=|-[ceqQ])/, ''))),
    dropdb: always,
    pg_restore: withOption('-c --clean', '-d -f -h -p -U -n -t -F -j'),
    mysqladmin: withWord('drop'),
    'redis-cli valkey-cli': (args) => args.some((arg) => /^flush(all|db)$/i.test(arg)),
    'prisma supabase': withWord('reset --force-reset'),
    'python python3 django-admin manage.py': (args) =>
      args.some(
        (arg, at) => isAmong(arg, 'flush reset_db') && (at === 0 || args[at - 1]?.endsWith('manage.py')),
      ),
    'rails rake': (args) => args.some((arg) => /^db:(drop|reset|purge|migrate:reset)(:|$)/.test(arg)),
    'php artisan sail': withWord('migrate:fresh migrate:refresh migrate:reset db:wipe'),
    mix: withWord('ecto.drop ecto.reset'),
    'docker podman nerdctl': removesVolumes,
    'docker-compose podman-compose': (args) => removesVolumes(['compose', ...args]),
  },
  'Destroys infrastructure': {
    'terraform tofu terragrunt pulumi cdk': (args) =>
      !args.includes('plan') && args.some((arg) => /^-{0,2}destroy(=true)?$/.test(arg)),
    'kubectl oc': subcommand('delete drain', KUBECTL_OPTIONS),
    helm: subcommand('uninstall un delete del', KUBECTL_OPTIONS),
    'aws gcloud az doctl eksctl fly flyctl heroku': (args) =>
      args.at(-1) !== 'help' &&
      args[0] !== 'storage' &&
      args.some((arg) => /^(delete(?!-object)|terminate)(-[a-z-]+)?$|^(\w+:)?destroy$/.test(arg)),
  },
};
