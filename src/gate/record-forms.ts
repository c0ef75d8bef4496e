import { z } from 'zod';
import { parseJson } from './content/json.ts';

type Fits = (value: string) => boolean;

const text =
  (form: RegExp): Fits =>
  (value) =>
    form.test(value);
const json =
  (schema: z.ZodType): Fits =>
  (value) =>
    schema.safeParse(parseJson(value)).success;

const names = json(z.array(z.string()));
const objectOrList: Fits = (value) => /^\s*[{[]/.test(value) && parseJson(value) !== undefined;

const OBJECTS_AND_LISTS = [
  'away:',
  'fixes:',
  'inbox:link:',
  'inbox:notices:reminder:',
  'inbox:notices:told:',
  'inbox:session:',
  'inbox:sign-on-session:',
  'inbox:signed-on:',
  'mail:answer-text:',
  'mail:bounce:',
  'mail:cursor:',
  'mail:digest-fault:',
  'mail:digest:',
  'mail:hour:',
  'mail:list:',
  'mail:reply:',
  'mail:sender-refused:',
  'mail:text:',
  'mail:unsent:',
  'process:',
  'queue:',
  'screen:',
  'slack:campaign:',
  'slack:queue-form:',
  'slack:swept',
  'slack:thread:',
  'walk:',
];

/** The form of each kind of record. Every kind that `parseRecord` reads belongs here. */
const FORMS = new Map<string, Fits>([
  ['store-id', text(/^[\da-f]{16}$/)],
  ['secret', text(/^[\da-f]{64}$/)],
  ['api-key', text(/^hg_[\da-f]{40}$/)],
  ['metrics', json(z.record(z.string(), z.number()))],
  ['inbox:reviewer:', json(z.object({ name: z.string(), secretHash: z.string() }))],
  ['inbox:groups:', names],
  ['readers:', names],
  ['revoked:', json(z.object({ accounts: z.array(z.object({ id: z.string() })).min(1) }))],
  ['drawn:', json(z.number())],
  ['slack:answer:', (value) => parseJson(value) !== undefined],
  ...OBJECTS_AND_LISTS.map((kind) => [kind, objectOrList] as const),
]);

/** A kind is a whole name, or a prefix that ends in a colon. */
export const isOfKind = (key: string, kind: string): boolean =>
  kind.endsWith(':') ? key.startsWith(kind) : key === kind;

/**
 * The one test for a damaged record. Other kinds, such as a custom channel's, may hold any text, so they are damaged
 * only if they start like JSON and do not parse.
 */
export function isDamagedRecord(key: string, value: string): boolean {
  for (const [kind, fits] of FORMS) if (isOfKind(key, kind)) return !fits(value);
  return /^[{[]/.test(value) && parseJson(value) === undefined;
}
