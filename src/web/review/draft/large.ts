import type { Field } from '../../../gate/content/feedback/fields.ts';
import type { DraftField } from '../../../present/section.ts';
import { addGroups } from './tree.ts';

/** A draft is large above this many values, lists and objects. With inputs for each, its page would be slow to draw and to load. */
const LARGE_ABOVE = 200;
/** How many of them a large draft has inputs for at a time: a few screens. */
const OPEN_AT_ONCE = 80;

const addParts = (paths: Set<string>, value: DraftField): void => addGroups(paths.add(value.path), value);

export function isLarge(draft: DraftField[]): boolean {
  const paths = new Set<string>();
  return draft.some((value) => {
    addParts(paths, value);
    return paths.size > LARGE_ABOVE;
  });
}

/**
 * Picks the stretch of a large draft that has inputs.
 * @param near The id of the value in its middle. The first value stands in for an unknown one.
 * @param inUse The ids of fields that keep their inputs wherever they are, so that no edit or problem is out of sight.
 * @returns The paths that have no inputs or buttons for now, and the id of the open value that is nearest to `near`.
 */
export function openNear(
  draft: DraftField[],
  form: Field[],
  near: string,
  inUse: Set<string>,
): { closed: Set<string>; nearest: string | undefined } {
  const inForm = new Set(form.map(({ path }) => path));
  const canChange = ({ path, groups }: DraftField): boolean =>
    inForm.has(path) || groups.some((group) => inForm.has(group.path));
  const middle = Math.max(
    0,
    draft.findIndex(({ id }) => id === near),
  );
  const open = new Set<string>();
  let nearest: string | undefined;
  for (let distance = 0; distance < draft.length && open.size < OPEN_AT_ONCE; distance++)
    for (const value of [draft[middle + distance], draft[middle - distance]]) {
      if (!value || !canChange(value)) continue;
      addParts(open, value);
      nearest ??= value.id;
    }

  const closed = new Set<string>();
  for (const value of draft) if (canChange(value)) addParts(closed, value);
  for (const path of open) closed.delete(path);
  for (const { id, path } of form) if (inUse.has(id)) closed.delete(path);
  return { closed, nearest };
}
