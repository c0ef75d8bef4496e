import type { Field } from '../../../gate/content/feedback/fields.ts';
import type { DraftField } from '../../../present/section.ts';

/** Of values, lists and objects. Each has inputs or buttons, so a page with more would be slow to draw and to load. */
const MOST_WITH_INPUTS = 200;
/** How many of them a large draft has inputs for at a time: a few screens. */
const OPEN_AT_ONCE = 80;

/** Adds the paths of a value and of the lists and objects around it. */
function addParts(paths: Set<string>, { path, groups }: DraftField): void {
  paths.add(path);
  for (let at = groups.length - 1; at >= 0 && !paths.has(groups[at]!.path); at--) paths.add(groups[at]!.path);
}

export function isLarge(draft: DraftField[]): boolean {
  const paths = new Set<string>();
  return draft.some((value) => {
    addParts(paths, value);
    return paths.size > MOST_WITH_INPUTS;
  });
}

/**
 * Picks the stretch of a large draft that has inputs.
 * @param near The id of the value in its middle. The first value stands in for an unknown one.
 * @param inUse The ids of fields that keep their inputs wherever they are, so that no edit or problem is out of sight.
 * @returns The paths that have no inputs or buttons for now, and the id of the input that is nearest to `near`.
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
      if (!value.locked) nearest ??= value.id;
    }

  const closed = new Set<string>();
  for (const value of draft) if (canChange(value)) addParts(closed, value);
  for (const path of open) closed.delete(path);
  for (const { id, path } of form) if (inUse.has(id)) closed.delete(path);
  return { closed, nearest };
}
