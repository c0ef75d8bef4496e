import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ReviewView } from '../../dist/src/index.js';
import { KILOBYTE, median, repeat, sized, storeArgument, timed } from '../measure.ts';
import { silentGate } from '../silent-gate.ts';

/** The time of a cycle with the policy, over its time without. */
export interface PolicyFigures {
  single: number;
  concurrent: number;
}

const CONDITIONS = [
  (n: number) => `recipients.exists(r, r in lists.doNotContact) && key != 'agent-${n}'`,
  (n: number) => `has(content.discount) && content.discount > ${20 + n}`,
  (n: number) => `key == 'agent-${n}' && content.discount > 5`,
  (n: number) => `tool == 'tool-${n}'`,
  (n: number) => `recipients.exists(r, r.endsWith('@customer-${n}.example'))`,
  (n: number) => `text.contains('project ${n}')`,
  (n: number) => `text.matches('contract no. ${n}-[0-9]+')`,
  (n: number) => `content.subject == 'Offer ${n}'`,
  (n: number) => `has(content.refund) && content.refund >= ${n}`,
  (n: number) => `percentages(content).exists(p, p > ${20 + n})`,
];

function writePolicy(folder: string): string {
  const addresses = Array.from({ length: 100_000 }, (_, n) => `person.${n}@company-${n % 5000}.example`);
  writeFileSync(join(folder, 'list.txt'), addresses.join('\n'));
  const rules = Array.from({ length: 100 }, (_, n) => ({
    name: `rule-${n}`,
    when: CONDITIONS[n % CONDITIONS.length]?.(n),
    ...(n < 50 ? { deny: 'No.' } : { require: [{ channel: `team-${n}` }] }),
  }));
  const path = join(folder, 'policy.yaml');
  writeFileSync(path, JSON.stringify({ version: 1, lists: { doNotContact: { file: 'list.txt' } }, rules }));
  return path;
}

/** Gives the function that times so many cycles. No rule matches, so both gates do the same apart from the rules. */
function timerOf(policy: string): (total: number, inFlight: number) => Promise<number> {
  const { gate, approve } = silentGate(storeArgument(), (view: ReviewView) => void approve(view), policy);
  let count = 0;
  async function cycle(): Promise<void> {
    const n = count++;
    const draft = {
      to: `sam.${n}@northwind.example`,
      subject: 'Pricing',
      discount: 10,
      body: `${n} ${KILOBYTE}`,
    };
    const { approved } = await gate.humanGate(draft, 'all', 'somewhere');
    if (!approved) throw new Error('The waiter was not approved.');
  }
  return (total, inFlight) => timed(() => repeat(total, inFlight, cycle));
}

const [plain, ruled] = [timerOf(''), timerOf(writePolicy(process.argv[3] ?? ''))];

async function ratio(total: number, inFlight: number): Promise<number> {
  const ratios: number[] = [];
  // In this order, a machine that is getting faster or slower favours neither.
  for (let turn = 0; turn < sized(31, 3); turn++) {
    const times: number[] = [];
    for (const time of [ruled, plain, plain, ruled]) times.push(await time(total, inFlight));
    const [a = NaN, b = NaN, c = NaN, d = NaN] = times;
    ratios.push((a + d) / (b + c));
  }
  return median(ratios);
}

for (const warm of [plain, ruled]) await warm(sized(3000, 1500), 16);
const figures: PolicyFigures = { single: await ratio(100, 1), concurrent: await ratio(500, 64) };
console.log(JSON.stringify(figures));
process.exit(0);
