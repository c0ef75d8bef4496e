import type { DraftField } from './section.ts';

/** Starts a label whose beginning is the heading above it. No name starts so, since a key with `›` is quoted. */
export const UNDER = '› ';
const BETWEEN_CELLS = ' · ';
const MAX_CELLS = 6;
const MAX_CELL_LENGTH = 80;
/** Nothing that looks like the dot between cells, or that runs from right to left and would change their order. */
const PLAIN =
  /^[ -~\p{Sc}\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Hang}]*$/u;

type Labelled = Pick<DraftField, 'label' | 'groups'>;

/** One value of an object that is drawn on one line. `lead` is all that comes before its `text`. */
export interface Cell {
  field: DraftField;
  lead: string;
  text: string;
}

export type OutlineRow<Leaf> = { heading: string } | { field: Leaf } | { label: string; cells: Cell[] };

const namesOf = (groups: Labelled['groups']): string => groups.map(({ name }) => name).join(' › ');

/** A list's items with commas between them, unless an item has a comma of its own. */
export const withCommas = ({ kind, text }: DraftField): string =>
  kind === 'list' && !text.includes(',') ? text.replaceAll('\n', ', ') : text;

function runsOf<Item>(items: Item[], keyOf: (item: Item) => unknown): Item[][] {
  const runs: Item[][] = [];
  let lastKey: unknown;
  for (const item of items) {
    const key = keyOf(item);
    if (runs.length > 0 && key === lastKey) runs.at(-1)!.push(item);
    else runs.push([item]);
    lastKey = key;
  }
  return runs;
}

/** Neighbours with one parent, under its name and with short labels. A field that stands alone keeps its whole label. */
export function byParent<Leaf extends Labelled>(fields: Leaf[]): { heading?: string; fields: Leaf[] }[] {
  return runsOf(fields, ({ groups }) => groups.at(-1)?.path).map((run) => {
    const { groups } = run[0]!;
    if (groups.length === 0 || run.length < 2) return { fields: run };
    const heading = namesOf(groups);
    const start = `${heading} ${UNDER}`;
    const isMember = ({ label }: Leaf): boolean => label.slice(0, start.length) === start;
    if (run.filter(isMember).length < 2) return { fields: run };
    const shorten = (field: Leaf): Leaf => ({ ...field, label: field.label.slice(heading.length + 1) });
    return { heading, fields: run.map((field) => (isMember(field) ? shorten(field) : field)) };
  });
}

/** The draft for a channel that cannot nest: fields under their parent, and a line for each small object of a list. */
export function outline<Leaf extends DraftField & { isSource?: true }>(fields: Leaf[]): OutlineRow<Leaf>[] {
  const listOf = ({ groups }: Leaf): string | undefined => {
    const item = groups.at(-1);
    if (!item) return undefined;
    const at = item.path.lastIndexOf('/');
    const index = item.path.slice(at + 1);
    // An item is named by its number from 1, and a key by itself.
    return /^\d+$/.test(index) && item.name === String(Number(index) + 1)
      ? item.path.slice(0, at)
      : undefined;
  };
  return runsOf(fields, listOf).flatMap((run): OutlineRow<Leaf>[] => {
    const lines = listOf(run[0]!) !== undefined && linesOf(run);
    if (lines) {
      const list = run[0]!.groups.slice(0, -1);
      return [{ heading: `${namesOf(list)} (list of objects)`.trimStart() }, ...lines];
    }
    return byParent(run).flatMap(({ heading, fields: members }) => [
      ...(heading === undefined ? [] : [{ heading }]),
      ...members.map((field) => ({ field })),
    ]);
  });
}

/** `undefined` unless every item is an object of a few short values that cannot be taken for more or fewer. */
function linesOf(
  fields: (DraftField & { isSource?: true })[],
): { label: string; cells: Cell[] }[] | undefined {
  const items = runsOf(fields, ({ groups }) => groups.at(-1)?.path);
  const ownLabel = ({ label, groups }: DraftField): string =>
    label.slice(`${namesOf(groups)} ${UNDER}`.length);
  const isCell = (field: (typeof fields)[number]): boolean =>
    !field.isSource &&
    field.format !== 'markdown' &&
    !field.groups.at(-1)?.list &&
    [ownLabel(field), withCommas(field)].every(
      (words) => words.length <= MAX_CELL_LENGTH && PLAIN.test(words) && !/:( |$)/.test(words),
    );
  if (!fields.every(isCell) || items.some(({ length }) => length > MAX_CELLS)) return undefined;
  return items.map((item) => ({
    label: UNDER + item[0]!.groups.at(-1)!.name,
    cells: item.map((field, index) => ({
      field,
      // The label of an empty value says so.
      lead: `${index > 0 ? BETWEEN_CELLS : ''}${ownLabel(field)}${field.text && ': '}`,
      text: withCommas(field),
    })),
  }));
}
