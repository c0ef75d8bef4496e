import { isPlainObject } from '../json.ts';
import { childPath } from '../pointer.ts';

export type Subschema = Record<string, unknown>;

/** Keywords whose subschemas apply to the same value as the schema that holds them. */
export const IN_PLACE = 'allOf anyOf oneOf not if then else dependentSchemas dependencies'.split(' ');

/** Keywords whose subschemas apply to the items, properties or names inside a value. */
export const INSIDE = [
  ...'properties patternProperties additionalProperties unevaluatedProperties propertyNames'.split(' '),
  ...'items prefixItems additionalItems unevaluatedItems contains'.split(' '),
];

const DEFINITIONS = ['$defs', 'definitions'];
const BY_NAME = new Set([
  'properties',
  'patternProperties',
  'dependentSchemas',
  'dependencies',
  ...DEFINITIONS,
]);

/** The subschemas right under these keywords, each with its JSON Pointer from `schema`. */
export function subschemasOf(
  schema: Subschema,
  keywords = [...IN_PLACE, ...INSIDE, ...DEFINITIONS],
): [path: string, subschema: Subschema][] {
  return keywords
    .flatMap((keyword): [string, unknown][] => {
      const held = schema[keyword];
      if (!Array.isArray(held) && !BY_NAME.has(keyword)) return [[`/${keyword}`, held]];
      return Object.entries(held ?? {}).map(([key, one]) => [childPath(`/${keyword}`, key), one]);
    })
    .filter((entry): entry is [string, Subschema] => isPlainObject(entry[1]));
}

/** A schema and all the subschemas in it. */
export function everySubschema(schema: Subschema): Subschema[] {
  return [schema, ...subschemasOf(schema).flatMap(([, one]) => everySubschema(one))];
}
