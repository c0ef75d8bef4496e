import { messageOf } from '../../errors.ts';
import { parseExactly } from '../exact-json.ts';
import { sameJson, type Json } from '../json.ts';
import { isWithin, labelOf, valueAt } from '../pointer.ts';
import { applyEdits } from './apply.ts';
import { deriveEdits } from './derive.ts';
import { addToggle, idAt, type Form, type Place } from './form.ts';
import { textInputs } from './value-inputs.ts';

const HELP =
  'For a change that the fields cannot make, such as a new order. What you changed above is added to it.';

/** Offers the whole content as JSON, so that every edit that a schema allows can be made. Gives both sets of edits applied. */
export function jsonInput(form: Form, root: Place, viaFields: Json): Json {
  const content = root.value as Json;
  const toggle = {
    id: idAt('t', root, 'json'),
    role: 'json',
    off: 'Edit as JSON',
    on: 'Close the JSON',
  } as const;
  if (!addToggle(form, root, toggle)) return viaFields;
  const look = { label: 'JSON', name: 'JSON', format: 'json', multiline: true, help: HELP } as const;
  const { text, touched } = textInputs(form, root, JSON.stringify(content, null, 2), look);
  if (!touched) return viaFields;

  function refuse(problem: string): Json {
    form.problems[touched as string] = problem;
    return viaFields;
  }
  let typed: Json;
  try {
    typed = parseExactly(text) as Json;
  } catch (error) {
    return refuse(`This is not valid JSON: ${messageOf(error)}.`);
  }
  const lock = form.locked.find((path) => !sameJson(valueAt(content, path), valueAt(typed, path)));
  if (lock !== undefined) return refuse(`${labelOf(lock, content)} is locked and cannot be edited.`);

  const [own, others] = [deriveEdits(content, typed), deriveEdits(content, viaFields)];
  const clash = others.find((one) =>
    own.some(({ path }) => isWithin(path, one.path) || isWithin(one.path, path)),
  );
  if (clash)
    return refuse(`${labelOf(clash.path, content)} is changed both here and above. Undo one of the two.`);
  // A problem with what was changed here belongs here.
  const field = form.fields.find(({ id }) => id === touched);
  for (const [path] of form.inputs)
    if (own.some((edit) => isWithin(path, edit.path))) form.inputs.delete(path);
  if (field) for (const { path } of own) form.inputs.set(path, field);
  return applyEdits(content, [...own, ...others]);
}
