import { unescape } from 'node:querystring';
import { isPlainObject, sameJson, type Json } from '../json.ts';
import { valueAt, valueUnder } from '../pointer.ts';

const TYPES = ['string', 'number', 'boolean', 'array', 'object'] as const;
export type ValueType = (typeof TYPES)[number];

const FORMATS = ['date', 'date-time', 'time', 'email', 'uri'] as const;
export type Format = (typeof FORMATS)[number] | 'integer' | 'markdown' | 'json';

/** What a form needs to know of one value. It only shapes the inputs: the schema itself decides what is valid. */
export interface Shape {
  /** `undefined` where nothing says, as for the items of an empty list. */
  type: ValueType | undefined;
  nullable: boolean;
  title: string | undefined;
  help: string | undefined;
  format: Format | undefined;
  maxLength: number | undefined;
  maxItems: number | undefined;
  choices: { value: Json; title?: string | undefined }[] | undefined;
  /** The properties that the schema names, in its order. */
  keys: string[];
  required: string[];
  /** The shape of a property or item that holds `value`, or nothing yet. */
  child(key: string, value: Json | undefined): Shape;
}

/** Keeps a long list of sparse objects from becoming thousands of empty inputs. The rest can be added as JSON. */
export const MAX_ABSENT = 150;

type Keywords = Record<string, Json>;

/** How many subschemas are read for one value. It ends references that lead back to themselves, or multiply. */
const MAX_SUBSCHEMAS = 300;
const COMBINING = ['$ref', 'allOf', 'anyOf', 'oneOf'];

const objectAt = (value: unknown): Keywords => (isPlainObject(value) ? (value as Keywords) : {});
const listAt = (value: Json | undefined): Json[] =>
  Array.isArray(value) ? value : value === undefined ? [] : [value];
const textAt = (value: Json | undefined): string | undefined =>
  typeof value === 'string' && value.trim() !== '' ? value : undefined;
const numberAt = (value: Json | undefined): number | undefined =>
  typeof value === 'number' ? value : undefined;

export function typeOf(value: Json | undefined): ValueType | undefined {
  return value === null || value === undefined
    ? undefined
    : Array.isArray(value)
      ? 'array'
      : (typeof value as ValueType);
}

const typesOf = ({ type }: Keywords): Json[] =>
  listAt(type).map((name) => (name === 'integer' ? 'number' : name));
const valuesOf = (node: Keywords): Json[] | undefined =>
  'const' in node ? [node['const'] as Json] : Array.isArray(node['enum']) ? node['enum'] : undefined;

function merge(base: Keywords, over: Keywords): Keywords {
  const both = (key: string): Keywords => ({ ...objectAt(base[key]), ...objectAt(over[key]) });
  const required = [...listAt(base['required']), ...listAt(over['required'])];
  return { ...base, ...over, properties: both('properties'), required };
}

/** The shape of `value` under a JSON Schema. Without one, the values that are there give the shapes. */
export function shapeOf(
  schema: Json | undefined,
  value: Json,
  onRead?: (subschema: Keywords) => void,
): Shape {
  /** One schema with its `$ref` and `allOf` folded in, and of its alternatives the one that `held` fits. */
  function flatten(given: unknown, held: Json | undefined, budget = { left: MAX_SUBSCHEMAS }): Keywords {
    const node = objectAt(given);
    onRead?.(node);
    if (budget.left-- <= 0 || !COMBINING.some((keyword) => keyword in node)) return node;
    const { $ref, allOf, anyOf, oneOf, ...own } = node;
    const affordable = (nodes: Json | undefined): Json[] => listAt(nodes).slice(0, Math.max(budget.left, 0));
    const next = (one: unknown): Keywords => flatten(one, held, budget);
    const target =
      typeof $ref === 'string' && /^#(?:\/|$)/.test($ref) ? [valueAt(schema, unescape($ref.slice(1)))] : [];
    const branches = affordable(anyOf ?? oneOf).map(next);
    return [...[...target, ...affordable(allOf)].map(next), choose(branches, held), own].reduce(merge);
  }

  function choose(branches: Keywords[], held: Json | undefined): Keywords {
    const isNull = (node: Keywords): boolean => node['type'] === 'null';
    const real = branches.filter((node) => !isNull(node));
    const nullable = branches.some((node) => isNull(node) || node['nullable'] === true)
      ? { nullable: true }
      : {};
    if (real.length > 0 && real.every(valuesOf)) {
      const values = real.flatMap((node) => valuesOf(node) ?? []);
      const titles = real.flatMap(
        (node) => valuesOf(node)?.map(() => ('const' in node && node['title']) || null) ?? [],
      );
      return { enum: values, enumNames: titles, ...nullable };
    }
    return { ...(real.find((node) => fits(node, held)) ?? real[0]), ...nullable };
  }

  /** By type, and for an object by the properties that tell the alternatives apart. */
  function fits(node: Keywords, held: Json | undefined): boolean {
    if (held === undefined || held === null) return true;
    const types = typesOf(node);
    if (types.length > 0 && !types.includes(typeOf(held) as string)) return false;
    if (!isPlainObject(held)) return valuesOf(node)?.some((one) => sameJson(one, held)) ?? true;
    const allows = ([key, property]: [string, Json]): boolean =>
      !Object.hasOwn(held, key) ||
      (valuesOf(objectAt(property))?.some((one) => sameJson(one, held[key])) ?? true);
    return (
      listAt(node['required']).every((key) => typeof key !== 'string' || Object.hasOwn(held, key)) &&
      Object.entries(objectAt(node['properties'])).every(allows)
    );
  }

  function shape(given: unknown, held: Json | undefined): Shape {
    if (given === undefined) {
      onRead?.({});
      return bare(held);
    }
    const node = flatten(given, held);
    const values = valuesOf(node);
    const properties = objectAt(node['properties']);
    const declared = TYPES.find((name) => typesOf(node).includes(name));
    const type = typeOf(held) ?? declared ?? (Object.keys(properties).length > 0 ? 'object' : undefined);
    const titles = listAt(node['enumNames']);

    function item(index: number, inner: Json | undefined): Shape {
      const { prefixItems, items, additionalItems } = node;
      const [fixed, rest] = Array.isArray(items) ? [items, additionalItems] : [listAt(prefixItems), items];
      const own = shape(fixed[index] ?? rest, inner);
      const isKnown = inner !== undefined || own.type !== undefined || own.choices !== undefined;
      return isKnown ? own : shape(itemsLike(listAt(held)), undefined);
    }

    return {
      type,
      nullable:
        node['nullable'] === true || typesOf(node).includes('null') || (values?.includes(null) ?? false),
      title: textAt(node['title']),
      help: textAt(node['description']),
      format: formatOf(node),
      maxLength: numberAt(node['maxLength']),
      maxItems: numberAt(node['maxItems']),
      choices: values?.flatMap((one, index) =>
        one === null ? [] : { value: one, title: textAt(titles[index]) },
      ),
      keys: Object.keys(properties).filter((key) => properties[key] !== false),
      required: listAt(node['required']).filter((key) => typeof key === 'string'),
      child: (key, inner) =>
        type === 'array'
          ? item(Number(key), inner)
          : shape(valueUnder(properties, key) ?? node['additionalProperties'], inner),
    };
  }

  /** The shape of a value that no schema describes, as most are. */
  function bare(held: Json | undefined): Shape {
    return {
      type: typeOf(held),
      nullable: false,
      title: undefined,
      help: undefined,
      format: undefined,
      maxLength: undefined,
      maxItems: undefined,
      choices: undefined,
      keys: [],
      required: [],
      child: (_key, inner) =>
        shape(inner === undefined && Array.isArray(held) ? itemsLike(held) : undefined, inner),
    };
  }

  return shape(schema, value);
}

function formatOf(node: Keywords): Format | undefined {
  const { format, contentMediaType } = node;
  if (contentMediaType === 'text/markdown' || format === 'markdown') return 'markdown';
  if (listAt(node['type']).includes('integer')) return 'integer';
  return FORMATS.find((name) => name === (format === 'url' ? 'uri' : format));
}

/** A schema for one more item like these. It says nothing if they are of several types. */
function itemsLike(items: Json[]): Keywords {
  const last = items.at(-1);
  return last !== undefined && items.every((one) => typeOf(one) === typeOf(last)) ? schemaLike(last) : {};
}

function schemaLike(value: Json): Keywords {
  if (value === null) return { nullable: true };
  if (Array.isArray(value)) return { type: 'array', items: itemsLike(value) };
  if (typeof value !== 'object') return { type: typeof value };
  const properties = Object.fromEntries(Object.entries(value).map(([key, one]) => [key, schemaLike(one)]));
  return { type: 'object', properties, required: Object.keys(value) };
}
