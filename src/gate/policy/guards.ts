import { parse, type Environment } from '@marcbachmann/cel-js';
import { RE2JS } from 're2js';
import { isPlainObject } from '../content/json.ts';
import { oncePerText } from '../text/cache.ts';
import { CHARACTERS_A_STEP, createBudget, stepsToRead } from './budget.ts';
import { createDraftCache } from './draft-cache.ts';
import type { List } from './list.ts';
import type { Variables } from './policy.ts';
import { looseName, readingsOf } from './spelling.ts';

/**
 * The functions that a guarded condition calls in place of CEL's own. Each gives CEL's answer or throws, and an error
 * counts as a match, so a guard can only add matches. Their messages quote the condition, and never the draft.
 */
export interface Guards {
  /** Call before each evaluation of a condition. */
  begin(variables: Variables): void;
  /** These give the id by which a guarded condition names the pattern or the list. */
  addPattern(pattern: string): number;
  addList(list: List): number;
  /** Notes a text that a condition holds, so that it is respelt once and not for every draft. */
  addLiteral(text: string): void;
}

const equalInCel = parse('a == b');
const isNumber = (value: unknown): value is number | bigint =>
  typeof value === 'number' || typeof value === 'bigint';

function kindOf(value: unknown): string {
  if (typeof value === 'string') return 'text';
  if (typeof value === 'boolean') return 'true or false';
  if (isNumber(value)) return 'a number';
  return value === null ? 'null' : Array.isArray(value) ? 'a list' : 'an object';
}

function wrongKind(source: string, value: unknown, wanted: string): never {
  throw new Error(`${source} needs ${wanted}, and got ${kindOf(value)}.`);
}

function nearMiss(source: string): never {
  throw new Error(`${source} holds for another spelling of what the draft has.`);
}

export function registerGuards(environment: Environment): Guards {
  const budget = createBudget();
  const patterns: { pattern: RE2JS; mindsCase: boolean }[] = [];
  const lists: List[] = [];
  const literals = new Map<string, string[]>();
  const looseNameOf = oncePerText(looseName);
  let draft: Variables | undefined;
  let cache = createDraftCache();

  const readings = (text: string): string[] => literals.get(text) ?? cache.readings(text);
  const nameOf = (name: string): string => (literals.has(name) ? looseNameOf(name) : looseName(name));
  const textOf = (value: unknown, source: string): string =>
    typeof value === 'string' ? value : wrongKind(source, value, 'text');

  function equals(a: unknown, b: unknown, source: string): boolean {
    if (a === b) return true;
    if (a === null || b === null) return false;
    if (kindOf(a) !== kindOf(b)) throw new Error(`${source} compares ${kindOf(a)} with ${kindOf(b)}.`);
    if (isNumber(a)) return !(a < (b as number) || a > (b as number));
    if (typeof a !== 'string') return equalInCel({ a, b }) === true;
    const [ours, theirs] = [readings(a), readings(b as string)];
    budget.spend((ours.length * theirs.length) / CHARACTERS_A_STEP.read);
    return ours.some((one) => theirs.includes(one)) && nearMiss(source);
  }

  /** Called where a field was not found. */
  function isElsewhere(parent: unknown, name: string, source: string): false {
    if (cache.fields(parent).has(nameOf(name)))
      throw new Error(`${source} is false, but the draft has such a field in another place or spelling.`);
    return parent === null || isPlainObject(parent) ? false : wrongKind(source, parent, 'an object');
  }

  function isIn(value: unknown, among: unknown, source: string): boolean {
    if (isPlainObject(among)) {
      const name = textOf(value, source);
      return Object.hasOwn(among, name) || isElsewhere(among, name, source);
    }
    if (!Array.isArray(among)) return wrongKind(source, among, 'a list');
    budget.spend(among.length / 10);
    return among.includes(value) || among.some((item) => equals(value, item, source));
  }

  function isListed(value: unknown, id: bigint, source: string): boolean {
    if (value === null) return false;
    const text = isNumber(value) ? String(value) : textOf(value, source);
    const membership = cache.membership(lists[Number(id)] as List)(text);
    return membership === 'yes' || (membership !== 'no' && nearMiss(source));
  }

  function search(method: 'includes' | 'startsWith' | 'endsWith') {
    return (value: unknown, wanted: unknown, source: string): boolean => {
      const [text, part] = [textOf(value, source), textOf(wanted, source)];
      budget.spend(text.length / CHARACTERS_A_STEP.search);
      if (text[method](part)) return true;
      const [loosePart = ''] = readings(part);
      const texts = readings(text);
      budget.spend(texts.length / CHARACTERS_A_STEP.read);
      return texts.some((one) => one[method](loosePart)) && nearMiss(source);
    };
  }

  function matches(value: unknown, id: bigint, source: string): boolean {
    const text = textOf(value, source);
    const { pattern, mindsCase } = patterns[Number(id)] as (typeof patterns)[number];
    budget.spend(text.length / CHARACTERS_A_STEP.match);
    if (pattern.test(text)) return true;
    const loose = mindsCase ? cache.plain(text) : (readings(text)[0] ?? '');
    return loose !== text && pattern.test(loose) && nearMiss(source);
  }

  const functions: Record<string, (...values: never[]) => unknown> = {
    'equals(dyn, dyn, string): bool': equals,
    'isIn(dyn, dyn, string): bool': isIn,
    'isListed(dyn, int, string): bool': isListed,
    'isElsewhere(dyn, string, string): bool': isElsewhere,
    'contains(dyn, dyn, string): bool': search('includes'),
    'startsWith(dyn, dyn, string): bool': search('startsWith'),
    'endsWith(dyn, dyn, string): bool': search('endsWith'),
    'matches(dyn, int, string): bool': matches,
    'asNumber(dyn, string): double': (value: unknown, source: string) =>
      isNumber(value) && !Number.isNaN(value) ? Number(value) : wrongKind(source, value, 'a number'),
    // As text, "100" comes before "20". A date in ISO order sorts rightly.
    'sortable(dyn, string): dyn': (value: unknown, source: string) =>
      typeof value === 'string' && !/^\d{4}-\d\d/.test(value) ? wrongKind(source, value, 'a number') : value,
    'short(dyn, int, string): dyn': (value: unknown, most: bigint, source: string) => {
      if (typeof value !== 'string' || value.length <= most) return value;
      throw new Error(`${source} takes up to ${most} characters.`);
    },
    'read(dyn): dyn': (value: unknown) => (budget.spend(stepsToRead(value)), value),
    'counted(dyn): dyn': (range: unknown) => {
      budget.spend(
        Array.isArray(range) ? range.length : Object.keys(isPlainObject(range) ? range : {}).length,
      );
      return range;
    },
    'valuesOf(dyn, string): list<dyn>': (value: unknown, name: string) =>
      cache.fields(value).get(nameOf(name)) ?? [],
    'percentages(dyn): list<double>': (value: unknown) => cache.percentages(value),
  };
  for (const [signature, handler] of Object.entries(functions))
    environment.registerFunction(signature, handler as (...values: unknown[]) => unknown);

  return {
    begin(variables) {
      budget.reset();
      if (variables !== draft) [draft, cache] = [variables, createDraftCache()];
    },
    addPattern(pattern) {
      // A capital that is not an escape, as in `\bNDA\b`, says that letter case is meant.
      const mindsCase = /\p{Lu}|\(\?-i/u.test(pattern.replace(/\\[^pP]/g, ''));
      return patterns.push({ pattern: RE2JS.compile(pattern), mindsCase }) - 1;
    },
    addList: (list) => lists.push(list) - 1,
    addLiteral: (text) => void literals.set(text, readingsOf(text)),
  };
}
