import { DOCKER_OPTIONS, isAmong, KUBECTL_OPTIONS, readArguments } from '../../shell/arguments.ts';
import { always, subcommand, withWord, type Test } from '../../shell/conditions.ts';

export const SQL_DESTROYS =
  /(^|[;\n])[ \t]{0,99}(drop\s+(table|database|schema|keyspace)|truncate\s|delete\s+from|alter\s+table\s+\S+\s+drop\s+column)|\.(dropDatabase|drop|deleteMany)\(/i;

const removesVolumes: Test = (args) => {
  const line = readArguments(args, DOCKER_OPTIONS.replace(' -f ', ' '));
  const [first, second] = line.operands;
  if (isAmong(first, 'run exec')) return false;
  if (line.operands.includes('down')) return line.has('-v --volumes');
  return second === 'prune' || (first === 'volume' && isAmong(second, 'rm remove'));
};

export const DATA_COMMANDS: Record<string, Record<string, Test>> = {
  'Destroys stored data': {
    'psql mysql mariadb sqlite3 duckdb mongo mongosh clickhouse-client sqlcmd cqlsh': (args, input) =>
      [...args, input ?? ''].some((text) => SQL_DESTROYS.test(text.replace(/^--\w+=/, ''))),
    dropdb: always,
    mysqladmin: withWord('drop'),
    'redis-cli valkey-cli': (args) => args.some((arg) => /^flush(all|db)$/i.test(arg)),
    'prisma supabase': withWord('reset --force-reset'),
    'python python3 django-admin manage.py': (args) =>
      args.some(
        (arg, at) => isAmong(arg, 'flush reset_db') && (at === 0 || args[at - 1]?.endsWith('manage.py')),
      ),
    'rails rake': withWord('db:drop db:reset'),
    'docker podman nerdctl': removesVolumes,
    'docker-compose podman-compose': (args) => removesVolumes(['compose', ...args]),
  },
  'Destroys infrastructure': {
    'terraform tofu terragrunt pulumi cdk': (args) =>
      !args.includes('plan') && withWord('destroy -destroy')(args),
    'kubectl oc': subcommand('delete drain', KUBECTL_OPTIONS),
    helm: subcommand('uninstall delete', KUBECTL_OPTIONS),
    'aws gcloud az doctl eksctl fly flyctl heroku': (args) =>
      args.at(-1) !== 'help' &&
      args[0] !== 'storage' &&
      args.some((arg) => /^(delete(?!-object)|terminate)(-[a-z-]+)?$|^(\w+:)?destroy$/.test(arg)),
  },
};
