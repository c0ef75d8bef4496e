import { parseArgs } from 'node:util';

const USAGE = `Usage: npm run demo -- [--scripted] [--campaign | --policy]

  --scripted  a script plays the reviewers; the default with no terminal
  --campaign  200 drafts in one campaign, in place of four single ones
  --policy    an over-eager agent under the rules of examples/policy/sales.yaml`;

/** Ends the process after printing the usage, for `--help` or a flag that it does not know. */
export function readFlags(): { scripted: boolean; campaign: boolean; policy: boolean } {
  try {
    const { values } = parseArgs({
      options: {
        scripted: { type: 'boolean', default: !process.stdin.isTTY },
        campaign: { type: 'boolean', default: false },
        policy: { type: 'boolean', default: false },
        help: { type: 'boolean', short: 'h' },
      },
    });
    if (!values.help) return values;
  } catch (error) {
    console.error(`${(error as Error).message}\n\n${USAGE}`);
    process.exit(1);
  }
  console.log(USAGE);
  process.exit(0);
}
