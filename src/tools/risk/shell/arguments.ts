export interface Arguments {
  operands: string[];
  /** Options are named in one string, with spaces between: `'-f --force'`. */
  has(options: string): boolean;
  values(options: string): string[];
}

/** The options that take a value, or a test for them. */
type Valued = string | ((option: string) => boolean);

/** Reads a command line as getopt does: `-xdf`, `-XPOST`, `--data=1` and `--`. */
export function readArguments(args: string[], valued: Valued = '', stopAtOperand = false): Arguments {
  const takesValue = typeof valued === 'string' ? (option: string) => isAmong(option, valued) : valued;
  const options: { name: string; value?: string | undefined }[] = [];
  const operands: string[] = [];
  let at = 0;
  while (at < args.length) {
    const arg = args[at++] ?? '';
    if (arg === '--') break;
    if (!arg.startsWith('-') || arg === '-') {
      operands.push(arg);
      if (stopAtOperand) break;
    } else if (arg.startsWith('--') || (arg.length > 2 && typeof valued === 'string' && takesValue(arg))) {
      const equals = arg.indexOf('=');
      if (equals > 0) options.push({ name: arg.slice(0, equals), value: arg.slice(equals + 1) });
      else options.push({ name: arg, value: takesValue(arg) ? args[at++] : undefined });
    } else {
      for (let letter = 1; letter < arg.length; letter++) {
        const name = `-${arg[letter]}`;
        options.push({ name, value: takesValue(name) ? arg.slice(letter + 1) || args[at++] : undefined });
        if (takesValue(name)) break;
      }
    }
  }
  return {
    operands: operands.concat(args.slice(at)),
    has: (names) => options.some(({ name }) => isAmong(name, names)),
    values: (names) => options.flatMap(({ name, value }) => (isAmong(name, names) ? (value ?? []) : [])),
  };
}

/** Reads only the options before the first operand, which leaves a wrapped command whole. */
export function readLeading(args: string[], valued: Valued = ''): Arguments {
  return readArguments(args, valued, true);
}

const lists = new Map<string, Set<string | undefined>>();

/** `words` is a constant list, with spaces between. */
export function isAmong(word: string | undefined, words: string): boolean {
  let list = lists.get(words);
  if (!list) lists.set(words, (list = new Set(words.split(' '))));
  return list.has(word);
}

/** Looks a name up in a table whose keys may list several names. */
export function lookUp<T>(table: Record<string, T>, name: string | undefined): T | undefined {
  for (const names in table) if (isAmong(name, names)) return table[names];
  return undefined;
}

export function asksForHelp(args: string[]): boolean {
  return args.length <= 3 && !args.includes('--') && isAmong(args.at(-1), '--help --version');
}

const DRY_RUN =
  /^--?(no-)?(?:dry(?:[-_]?run)?|what-?if|no-?op|pretend|simulate|preview-only)(?:[=:](.*))?$/is;

const beforeDashes = (args: string[]): string[] =>
  args.includes('--') ? args.slice(0, args.indexOf('--')) : args;

/**
 * The last mention decides. `--dry-run=false` and kubectl's `--dry-run=none` do the real thing, and so may a
 * computed value.
 */
export function isDryRun(args: string[]): boolean {
  const at = beforeDashes(args).findLastIndex((arg) => DRY_RUN.test(arg));
  if (at < 0) return false;
  const [, negated, value = 'true'] = DRY_RUN.exec(args[at] ?? '') ?? [];
  return (
    !negated && /^(true|1|yes|client|server)$/i.test(value) && !/^(false|no|0)$/i.test(args[at + 1] ?? '')
  );
}

/**
 * Help or a dry run, for a program that reads options anywhere on its line. BSD's `rm a --dry-run` deletes `a`.
 * `-h` before a value names a host.
 */
export function onlyLooks(args: string[]): boolean {
  const asks = beforeDashes(args).some(
    (arg, at) => isAmong(arg, '--help -help /? -?') || (arg === '-h' && at === args.length - 1),
  );
  return asks || asksForHelp(args) || isDryRun(args);
}

export const GIT_OPTIONS = '-C -c --git-dir --work-tree --namespace --config-env';
export const DOCKER_OPTIONS =
  '-H --host -c --context --config -l --log-level -f --file -p --project-name --profile --env-file --project-directory --progress --ansi --parallel';
export const KUBECTL_OPTIONS =
  '-n --namespace --context --kube-context --kubeconfig --cluster --user -s --server --as --as-group --token --request-timeout -v -c --container';

/** Git's subcommand and its arguments. Empty for another program. */
export function gitWords({ name, args }: { name: string; args: string[] }): string[] {
  if (name.startsWith('git-')) return [name.slice(4), ...args];
  return isAmong(name, 'git hub yadm') ? readLeading(args, GIT_OPTIONS).operands : [];
}
