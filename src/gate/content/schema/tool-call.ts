import { isPlainObject } from '../json.ts';
import { valueAt } from '../pointer.ts';
import type { JsonSchema } from './convert.ts';
import { everySubschema, IN_PLACE, subschemasOf, type Subschema } from './subschemas.ts';

/** How a tool's arguments lie in the content of its call. */
export interface CallLayout {
  /** The top-level properties that are no arguments, such as `tool`. */
  labels: string[];
  /** The property that holds the input, when that is not an object. */
  inputAt?: string | undefined;
}

const IN_DEFINITIONS = /^#\/(\$defs|definitions)\//;
const ARGUMENTS = 'toolArguments';

/** Turns the admitted schema of a tool's arguments into that of the whole call. */
export function schemaOfCall(given: JsonSchema, { labels, inputAt }: CallLayout): JsonSchema {
  const { $schema, $id, $defs, definitions, ...root } = structuredClone(given);
  const defined = { $defs: { ...($defs as Subschema) }, definitions };
  // A reference to the root means the arguments alone, as in a tree, so those stay whole in a definition.
  const toRoot = [...everySubschema(root), ...everySubschema(defined)].filter(
    ({ $ref }) => typeof $ref === 'string' && /^#(\/|$)/.test($ref) && !IN_DEFINITIONS.test($ref),
  );
  for (const one of toRoot) one['$ref'] = `#/$defs/${ARGUMENTS}${String(one['$ref']).slice(1)}`;
  if (toRoot.length > 0) defined.$defs[ARGUMENTS] = root;

  /** Changes `schema` in place. What it refers to is copied in first, since others may refer to that too. */
  function allowLabels(schema: Subschema): void {
    const { $ref, propertyNames } = schema;
    const target = typeof $ref === 'string' && valueAt(defined, decodeURIComponent($ref.slice(1)));
    if (isPlainObject(target)) {
      delete schema['$ref'];
      const copy = structuredClone(target);
      if (Object.keys(copy).some((keyword) => keyword in schema && !/^(title|description)$/.test(keyword)))
        schema['allOf'] = [...((schema['allOf'] ?? []) as unknown[]), copy];
      else Object.assign(schema, { ...copy, ...schema });
      return allowLabels(schema);
    }
    for (const [, one] of subschemasOf(schema, IN_PLACE)) allowLabels(one);
    const open = Object.fromEntries(labels.map((label) => [label, {}]));
    schema['properties'] = { ...open, ...(schema['properties'] as Subschema), ...open };
    if (propertyNames !== undefined) schema['propertyNames'] = { anyOf: [{ enum: labels }, propertyNames] };
    for (const limit of ['minProperties', 'maxProperties'])
      if (limit in schema) schema[limit] = Number(schema[limit]) + labels.length;
  }

  const call: Subschema =
    inputAt === undefined
      ? structuredClone(root)
      : { type: 'object', properties: { [inputAt]: root }, required: [inputAt], additionalProperties: false };
  allowLabels(call);
  const hasDefs = Object.keys(defined.$defs).length > 0;
  const whole = { $schema, $id, ...call, $defs: hasDefs ? defined.$defs : undefined, definitions };
  return JSON.parse(JSON.stringify(whole)) as JsonSchema;
}
