import { z } from 'zod';
import { parseJson } from './parse-artifact.ts';

const IstanbulSummary = z.object({
  total: z.object({ lines: z.object({ total: z.int(), covered: z.int() }) }),
});

/**
 * The `coverage` artifact for the text of `{current, previous}`, an lcov file or Istanbul's JSON summary.
 * The last two give line coverage. Text that holds no coverage gives an `Error`, which `verify` blocks on.
 */
export function parseCoverage(text: string, name = 'The coverage report'): unknown {
  if (/^SF:/m.test(text)) return parseLcov(text, name);
  if (/^\s*[^\s{[]/.test(text))
    return new Error(`${name} is not lcov, an Istanbul summary or {current, previous}.`);
  const value = parseJson(text, name);
  const lines = IstanbulSummary.safeParse(value).data?.total.lines;
  return lines ? fractionOf(lines, name) : value;
}

function parseLcov(text: string, name: string): unknown {
  const sections = text.split(/^end_of_record\b/m);
  if (/^[A-Z]+:/m.test(sections.pop() ?? ''))
    return new Error(`${name} is cut off: it lacks its last end_of_record.`);
  // Reports that were joined end to end name a file twice, and a line that either run reached is covered.
  const reached = new Map<string, boolean>();
  const lines = { total: 0, covered: 0 };
  for (const section of sections) {
    const field = (key: string): string | undefined =>
      new RegExp(`^${key}:(.*)`, 'm').exec(section)?.[1]?.trim();
    const file = field('SF');
    const counts = [...section.matchAll(/^DA:(\d+),([^,\s]*)/gm)];
    for (const [, line, hits] of counts) {
      const key = `${line}:${file}`;
      reached.set(key, reached.get(key) || Number(hits) > 0);
    }
    if (counts.length > 0) continue;
    lines.total += Number(field('LF') ?? 0);
    lines.covered += Number(field('LH') ?? 0);
  }
  lines.total += reached.size;
  lines.covered += [...reached.values()].filter(Boolean).length;
  return fractionOf(lines, name);
}

function fractionOf({ total, covered }: { total: number; covered: number }, name: string): unknown {
  return total > 0 ? { current: covered / total } : new Error(`${name} measures no lines.`);
}
