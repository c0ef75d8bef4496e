import { Command, InvalidArgumentError, Option } from 'commander';
import { lacks } from '../test/support/programs.ts';
import { BUGS } from './rig/build.ts';
import { runChaos, type Report, type RunOptions } from './run.ts';

const MOST_VIOLATIONS_SHOWN = 20;

function wholeNumber(flag: string, meaning: string, usual: number, most: number): Option {
  return new Option(`${flag} <number>`, meaning).default(usual).argParser((text) => {
    if (/^[1-9]\d*$/.test(text) && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from 1 to ${most}.`);
  });
}

function describe(report: Report): string {
  const { store, seed, reviews, seconds, faults, outcomes, answers, contests, mails, duplicates } = report;
  const { passed, missing, violations } = report;
  const tables = Object.entries({ faults, outcomes, answers, contests, mails, duplicates }).flatMap(
    ([group, counts]) => [
      `  ${group}`,
      ...Object.entries(counts).map(([name, count]) => `${String(count).padStart(10)}  ${name}`),
    ],
  );
  return [
    `${store} store, seed ${seed}: ${reviews} reviews in ${seconds} s`,
    ...tables,
    ...violations
      .slice(0, MOST_VIOLATIONS_SHOWN)
      .map(({ rule, review = '', detail }) => `  ${rule} ${review}: ${detail}`),
    ...(missing.length > 0 ? [`  Never happened: ${missing.join(', ')}`] : []),
    `${passed ? 'Passed' : 'FAILED'}: ${violations.length} violations\n`,
  ].join('\n');
}

const program = new Command('npm run chaos --')
  .description('Runs reviews through real gate processes under faults, and checks every promise.')
  .addOption(wholeNumber('--seed', 'decides the reviews, the answers and the faults', 1, 2 ** 32))
  .addOption(wholeNumber('--reviews', 'on each store', 2000, 20_000))
  .addOption(new Option('--store <store>').choices(['both', 'embedded', 'redis']).default('both'))
  .addOption(
    new Option('--slack <mode>', 'how Slack reaches the gates').choices(['socket', 'http']).default('socket'),
  )
  .addOption(wholeNumber('--gates', 'processes on the store', 3, 8))
  .addOption(wholeNumber('--in-flight', 'reviews under way at once', 100, 500))
  .addOption(
    new Option('--plant <bug>', 'runs a copy with this bug, and should fail').choices(Object.keys(BUGS)),
  )
  .option('--no-freeze', 'kills gates, but never freezes one or stalls the store')
  .addOption(new Option('--output <format>').choices(['text', 'json']).default('text'));
const {
  store: chosen,
  output,
  ...flags
} = program
  .parse()
  .opts<Omit<RunOptions, 'store' | 'signal'> & { store: RunOptions['store'] | 'both'; output: string }>();

const stores = chosen === 'both' ? (['embedded', 'redis'] as const) : [chosen];
if (chosen !== 'embedded' && lacks('redis'))
  program.error('redis-server is not installed. Install it, or pass --store embedded.');

const interrupted = new AbortController();
for (const name of ['SIGINT', 'SIGTERM'])
  process.on(name, () => interrupted.abort(new Error('Interrupted.')));

const runs: Report[] = [];
for (const store of stores) {
  console.error(`Running ${flags.reviews} reviews on the ${store} store…`);
  const onProgress = (opened: number): void => {
    if (opened % 250 === 0) console.error(`  ${opened}`);
  };
  const report = await runChaos({ ...flags, store, signal: interrupted.signal, onProgress }).catch(
    (error: Error) => program.error(error.message),
  );
  runs.push(report);
  if (output === 'text') console.log(describe(report));
}
const passed = runs.every((run) => run.passed);
if (output === 'json') console.log(JSON.stringify({ passed, runs }, undefined, 2));
process.exitCode = passed ? 0 : 2;
