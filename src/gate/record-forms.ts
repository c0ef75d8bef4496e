import { z } from 'zod';
import { parseJson } from './content/json.ts';

type Fits = (value: string) => boolean;
/** What a sound value looks like, for each kind of record. */
export type Forms = Record<string, Fits>;

const text =
  (form: RegExp): Fits =>
  (value) =>
    form.test(value);
export const json =
  (schema: z.ZodType): Fits =>
  (value) =>
    schema.safeParse(parseJson(value)).success;

export const startsLikeJson = (value: string): boolean => /^[{[]/.test(value);
const isObjectOrList: Fits = (value) => startsLikeJson(value.trimStart()) && parseJson(value) !== undefined;
export const objectsOrLists = (kinds: string[]): Forms =>
  Object.fromEntries(kinds.map((kind) => [kind, isObjectOrList]));

/** The channels' forms are in `operations/damaged-records.ts`. A kind that `parseRecord` reads belongs in one of the two. */
const GATE_FORMS: Forms = {
  'store-id': text(/^[\da-f]{16}$/),
  secret: text(/^[\da-f]{64}$/),
  'api-key': text(/^hg_[\da-f]{40}$/),
  metrics: json(z.record(z.string(), z.number())),
  'readers:': json(z.array(z.string())),
  'revoked:': json(z.object({ accounts: z.array(z.object({ id: z.string() })).min(1) })),
  'drawn:': json(z.number()),
  ...objectsOrLists(['away:', 'fixes:', 'process:', 'queue:', 'screen:', 'walk:']),
};

/** A kind is a whole name, or a prefix that ends in a colon. */
export const isOfKind = (key: string, kind: string): boolean =>
  kind.endsWith(':') ? key.startsWith(kind) : key === kind;

export const breaksForm = (key: string, value: string, forms = GATE_FORMS): boolean =>
  Object.entries(forms).some(([kind, fits]) => isOfKind(key, kind) && !fits(value));
