import { dereference, type Schema } from '@cfworker/json-schema';
import { z } from 'zod';
import { InvalidRequestError, messageOf } from '../../errors.ts';
import { oneLine } from '../../text/reveal.ts';
import { isPlainObject } from '../json.ts';
import { childPath } from '../pointer.ts';
import type { JsonSchema } from './convert.ts';
import { anyBacktracksBadly, compile, withoutNeedlessEscapes } from './patterns.ts';
import { IN_PLACE, INSIDE, subschemasOf, type Subschema } from './subschemas.ts';

/** The most subschemas that one value, and one path down from it, may be matched against. */
const MAX_MATCHES = 10_000;
const MAX_REFERENCE_DEPTH = 500;

const One = z.custom((value) => typeof value === 'boolean' || isPlainObject(value), 'must be a schema');
const Names = z.array(z.string());
const Type = z.enum(['string', 'number', 'integer', 'boolean', 'array', 'object', 'null']);
const each = (keywords: string, type: z.ZodType): Record<string, z.ZodType> =>
  Object.fromEntries(keywords.split(' ').map((keyword) => [keyword, type]));

/** The validator takes a keyword's type on trust, so a slip would pass every edit or fail on the first. */
const Keywords = z
  .object({
    ...each('not if then else contains propertyNames additionalItems unevaluatedItems', One),
    ...each('additionalProperties unevaluatedProperties', One),
    ...each('allOf anyOf oneOf prefixItems', z.array(One)),
    ...each('properties patternProperties dependentSchemas $defs definitions', z.record(z.string(), One)),
    ...each('minimum maximum exclusiveMinimum exclusiveMaximum', z.number()),
    ...each('minLength maxLength minItems maxItems minContains maxContains', z.int().min(0)),
    ...each('minProperties maxProperties', z.int().min(0)),
    ...each('$ref pattern title description', z.string()),
    ...each('$dynamicRef $recursiveRef', z.never('is not supported. Use $ref')),
    type: z.union([Type, z.array(Type).min(1)], `must be one or more of ${Type.options.join(', ')}`),
    enum: z.array(z.unknown()).min(1),
    items: z.union([One, z.array(One)], 'must be a schema'),
    format: z.string().regex(/^(?!__)/),
    multipleOf: z.number().positive(),
    uniqueItems: z.boolean(),
    required: Names,
    dependentRequired: z.record(z.string(), Names),
    dependencies: z.record(z.string(), z.union([Names, One])),
  })
  .partial();

function refuse(path: string, problem: string): never {
  const separator = /^[A-Z]/.test(problem) ? ':' : '';
  throw new InvalidRequestError(`options.schema${oneLine(path, 200)}${separator} ${problem}.`);
}

/**
 * The schema as it is stored.
 * @throws {InvalidRequestError} It is malformed, refers to another document, or can be slow to match.
 */
export function admitSchema(given: JsonSchema): JsonSchema {
  const schema = structuredClone(given);
  const lookup = indexOf(schema);
  const paths = new Map<Subschema, string>([[schema, '']]);
  const targets = new Map<Subschema, Subschema[]>();
  const patterns = new Map<string, string>();

  function admitPattern(written: string, path: string): string {
    const pattern = compile(written) ? written : withoutNeedlessEscapes(written);
    if (!compile(pattern)) refuse(path, 'is not a regular expression that JavaScript reads in Unicode mode');
    patterns.set(pattern, path);
    return pattern;
  }

  // The loop also visits what it adds.
  for (const [one, path] of paths) {
    const issue = Keywords.safeParse(one).error?.issues[0];
    if (issue) refuse(issue.path.map(String).reduce(childPath, path), issue.message);
    const { $ref, __absolute_ref__: uri = $ref, pattern, patternProperties } = one as Schema;
    if (pattern !== undefined) one['pattern'] = admitPattern(pattern, `${path}/pattern`);
    if (patternProperties) {
      one['patternProperties'] = Object.fromEntries(
        Object.entries(patternProperties).map(([key, held]) => [
          admitPattern(key, `${path}/patternProperties`),
          held,
        ]),
      );
    }
    for (const [below, held] of subschemasOf(one)) paths.set(held, path + below);
    if (uri === undefined) continue;
    const target = lookup[uri];
    if (target === undefined) {
      const advice = $ref?.startsWith('#') ? '' : '. Remote schemas are never fetched: put it under $defs';
      refuse(`${path}/$ref`, `names ${oneLine($ref ?? '', 200)}, which is not in this schema${advice}`);
    }
    if (typeof target === 'boolean') continue;
    targets.set(one, [target]);
    if (!paths.has(target)) paths.set(target, `${path}/$ref`);
  }

  checkReferences(paths, targets);
  if (anyBacktracksBadly([...patterns.keys()])) {
    const path = patterns.size === 1 ? [...patterns.values()].join('') : '';
    refuse(
      path,
      `${path ? 'is' : 'has a pattern that is'} too slow to match. Avoid a repeat inside a repeat, as in (a+)+`,
    );
  }
  return structuredClone(schema);
}

function indexOf(schema: Schema): Record<string, Schema | boolean> {
  try {
    return dereference(schema);
  } catch (error) {
    return refuse('', `has an $id or $ref that cannot be read: ${oneLine(messageOf(error), 200)}`);
  }
}

/** Refuses references that loop without going into the value, or that multiply the work of one match. */
function checkReferences(paths: Map<Subschema, string>, targets: Map<Subschema, Subschema[]>): void {
  function countMatches(inside: string[], onLoop: (one: Subschema) => number): number[] {
    const counts = new Map<Subschema, number | 'counting'>();
    function count(one: Subschema, depth: number): number {
      const known = counts.get(one);
      if (known !== undefined) return known === 'counting' ? onLoop(one) : known;
      if (depth > MAX_REFERENCE_DEPTH) return Infinity;
      counts.set(one, 'counting');
      const under = (keywords: string[]): number[] =>
        subschemasOf(one, keywords).map(([, held]) => count(held, depth + 1));
      const inPlace = [...under(IN_PLACE), ...(targets.get(one) ?? []).map((held) => count(held, depth + 1))];
      const total = inPlace.reduce((sum, more) => sum + more, 1 + Math.max(0, ...under(inside)));
      counts.set(one, total);
      return total;
    }
    return [...paths.keys()].map((one) => count(one, 0));
  }

  countMatches([], (one) => refuse(paths.get(one) ?? '', 'refers to itself in an endless loop'));
  // A tree's schema may refer to itself for the values inside. Its cost depends on the content.
  if (countMatches(INSIDE, () => 1).some((matches) => matches > MAX_MATCHES))
    refuse('', 'is too slow to match: its $ref, anyOf, oneOf and allOf multiply to over 10,000 alternatives');
}
