import { ATTACHMENTS_PATH } from '../attachments.ts';
import { isPlainObject, type Json } from '../json.ts';
import { childPath, labelUnder, nameOf, valueUnder } from '../pointer.ts';
import { MAX_ABSENT, shapeOf, typeOf, type Shape } from '../schema/shape.ts';
import { displayValue } from './changes.ts';
import type { FieldOptions, FieldValues } from './field.ts';
import { addInput, addToggle, idAt, isOn, type Form, type Place } from './form.ts';
import { jsonInput } from './json-input.ts';
import { fitsInLines, hasMenu, linesInput, mayBeUnset, scalarInput, unsetValue } from './value-inputs.ts';

const MAX_NEW_ITEMS = 50;
const SLOTS = [...Array(MAX_NEW_ITEMS).keys()];
/** As many as a draft can hold. It ends an object that requires others like itself. */
const MAX_ADDED = 1000;
const MAX_DEPTH = 32;

/** Draws the form for a content and reads `values` from it in one walk, so that the two cannot disagree. */
export function walkForm(
  content: Json,
  { locked = [], maxLength = Infinity, schema }: FieldOptions,
  values: FieldValues,
  drawsToggles = false,
): Form & { content: Json } {
  const hasToggles = Object.keys(values).some((id) => id.startsWith('t'));
  const counts = { present: 0, absent: 0, added: 0 };
  const form: Form = {
    locked,
    locks: { on: new Set(locked), inside: new Set(locked.flatMap(ancestorsOf)) },
    maxLength,
    schema,
    values,
    hasToggles,
    needsToggles: drawsToggles || hasToggles,
    counts,
    fields: [],
    problems: {},
    inputs: new Map(),
  };
  const root: Place = {
    path: '',
    finalPath: '',
    key: '',
    name: 'Text',
    label: 'Text',
    groups: [],
    value: content,
    shape: shapeOf(schema, content),
    needed: true,
    locked: locked.includes(''),
    removed: false,
  };
  const edited = walk(form, root) ?? content;
  const offersJson = schema !== undefined && typeof content === 'object' && !root.locked;
  return { ...form, content: offersJson ? jsonInput(form, root, edited) : edited };
}

/** Adds the inputs of a place, and gives its value as edited. What nobody touched is the very same value. */
function walk(form: Form, place: Place): Json | undefined {
  const { value, shape, needed } = place;
  const only = shape.choices?.length === 1 && needed && !shape.nullable ? shape.choices[0] : undefined;
  if (only && value === undefined) return only.value;
  // Without a schema, `null` has no type to fill in.
  if (value === null && (form.schema === undefined || place.locked)) return shown(form, place);
  if (value === undefined && shape.nullable && shape.type === undefined && !shape.choices && needed)
    return null;
  if (hasMenu(shape) && typeOf(value) !== 'array' && typeOf(value) !== 'object')
    return scalarInput(form, place);
  if (shape.type === 'array') return walkList(form, place);
  return shape.type === 'object' ? walkObject(form, place) : scalarInput(form, place);
}

function shown(form: Form, place: Place): Json | undefined {
  addInput(form, place, { kind: 'text', value: displayValue(place.value ?? null), locked: true });
  return place.value;
}

const ancestorsOf = (path: string): string[] =>
  Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index));

const holdsLock = ({ locks }: Form, { path }: Place): boolean =>
  locks.inside.size > 0 && locks.inside.has(path);

/** Gives the places in an object or list. They share their groups, so a value costs the same at any depth. */
function placesIn(form: Form, parent: Place): (key: string, shape: Shape) => Place {
  const { path, name, value } = parent;
  const list = parent.shape.type === 'array';
  const groups = path === '' ? [] : [...parent.groups, { path, name, list }];
  return (key, shape) => {
    const step = childPath('', key);
    const own = path + step;
    const ownName = list ? String(Number(key) + 1) : titled(nameOf(key, value), shape.title, parent.shape);
    return {
      path: own,
      finalPath: parent.finalPath + step,
      key: parent.key + step,
      name: ownName,
      label: labelUnder(path === '' ? undefined : parent.label, ownName),
      groups,
      value: valueUnder(value, key) as Json | undefined,
      shape,
      needed: true,
      locked: parent.locked || (form.locks.on.size > 0 && form.locks.on.has(own)),
      removed: parent.removed,
    };
  };
}

const lettersOf = (text: string): string => text.toLowerCase().replace(/[\s_-]/g, '');
/** The `lettersOf` an object's keys, which each of its titled properties asks for. */
const spellings = new WeakMap<string[], string[]>();

/** A title is the agent's own word, so the key stands beside it unless they plainly say the same. */
function titled(key: string, title: string | undefined, { keys }: Shape): string {
  if (title === undefined) return key;
  const name = nameOf(title.replace(/\s+/g, ' ').trim().slice(0, 80).toWellFormed(), undefined);
  if (!spellings.has(keys)) spellings.set(keys, keys.map(lettersOf));
  const [letters, all = []] = [lettersOf(key), spellings.get(keys)];
  const isOnlyOne = all.includes(letters) && all.indexOf(letters) === all.lastIndexOf(letters);
  return lettersOf(name) === letters && isOnlyOne ? name : `${name} (${key})`;
}

/** For an object or list that the content can do without: adds its toggle, and gives whether it is to be there. */
function isWanted(form: Form, place: Place): boolean {
  const { value, locked } = place;
  const optional = place.path !== '' && mayBeUnset(form, place);
  if (!optional || locked || holdsLock(form, place)) return true;
  if (!form.needsToggles) return value != null;
  const [id, label] = [idAt('t', place, 'there'), place.label];
  return value == null
    ? addToggle(form, place, { id, role: 'add', off: `Add ${label}`, on: `Remove ${label}` })
    : !addToggle(form, place, { id, role: 'remove', off: `Remove ${label}`, on: `Keep ${label}` });
}

/** Walks an object or list that may be absent, added or removed. */
function walkOptional(form: Form, place: Place, walkInside: (place: Place) => Json): Json | undefined {
  const { value } = place;
  if (value === null) shown(form, place);
  if (isWanted(form, place)) return walkInside(place);
  // What is removed is still walked, so that the ids after it stay.
  if (value != null) walkInside({ ...place, removed: true });
  return unsetValue(place);
}

function walkObject(form: Form, outer: Place): Json | undefined {
  return walkOptional(form, outer, (place) => {
    const { shape, value } = place;
    const held = isPlainObject(value) ? (value as Record<string, Json>) : {};
    const isNew = value == null;
    const offers = (key: string): boolean =>
      !place.locked &&
      place.groups.length < MAX_DEPTH &&
      childPath(place.path, key) !== ATTACHMENTS_PATH &&
      (isNew ? form.counts.added++ < MAX_ADDED : form.counts.absent++ < MAX_ABSENT);
    const keys = [...new Set([...shape.keys, ...Object.keys(held)])].filter(
      (key) => Object.hasOwn(held, key) || offers(key),
    );
    if (!isNew && Object.keys(held).length === 0) shown(form, place);

    const edited = new Map(Object.entries(held));
    const placeOf = placesIn(form, place);
    for (const key of keys) {
      const member = placeOf(key, shape.child(key, edited.get(key)));
      member.needed = shape.required.includes(key);
      const child = walk(form, member);
      if (child === undefined) edited.delete(key);
      else edited.set(key, child);
    }
    const same = !isNew && keys.every((key) => edited.get(key) === valueUnder(held, key));
    return same ? held : Object.fromEntries(edited);
  });
}

function walkList(form: Form, outer: Place): Json | undefined {
  const items = Array.isArray(outer.value) ? outer.value : [];
  const hasLock = holdsLock(form, outer);
  // The shape of one more item is a copy of all that the last holds, so it is made only for a flat list.
  if (outer.path !== '' && !hasLock && items.every((item) => typeof item !== 'object')) {
    const next = outer.shape.child(String(items.length), undefined);
    if (fitsInLines(form, items, next)) return linesInput(form, outer, next);
  }
  const fixed = outer.locked || hasLock || !form.needsToggles;

  return walkOptional(form, outer, (place) => {
    const { shape } = place;
    const edited: Json[] = [];
    if (items === place.value && items.length === 0) shown(form, place);

    const placeOf = placesIn(form, place);
    for (const [index, item] of items.entries()) {
      const child = placeOf(String(index), shape.child(String(index), item));
      if (edited.length < index) child.finalPath = childPath(place.finalPath, edited.length);
      const { label } = child;
      const id = fixed ? undefined : idAt('t', child, 'remove');
      const removed = id !== undefined && isOn(form, id);
      const value = walk(form, removed ? { ...child, removed } : child);
      if (id) addToggle(form, child, { id, role: 'remove', off: `Remove ${label}`, on: `Keep ${label}` });
      if (!removed) edited.push(value ?? null);
    }
    if (!fixed) edited.push(...newItems(form, place, items.length, edited.length));
    const same = edited.length === items.length && edited.every((item, index) => item === items[index]);
    return same && items === place.value ? items : edited;
  });
}

/** The items that the person has added, each in a numbered slot that keeps its inputs' ids, and a toggle for one more. */
function newItems(form: Form, list: Place, before: number, kept: number): Json[] {
  const prefix = idAt('t', list, 'add');
  const slots = (form.hasToggles ? SLOTS : [0]).map((slot) => `${prefix}_${slot}`);
  const items = slots
    .filter((id) => isOn(form, id) && !list.removed)
    .map((id, index) => {
      const shape = list.shape.child(String(kept + index), undefined);
      const finalPath = childPath(list.finalPath, kept + index);
      const child = { ...placesIn(form, list)(String(before + index), shape), key: id, finalPath };
      const value = walk(form, child) ?? null;
      addToggle(form, child, { id, role: 'add', off: '', on: `Remove ${child.label}` });
      return value;
    });
  const id = slots[slots.findLastIndex((one) => isOn(form, one)) + 1];
  const off = list.path === '' ? 'Add an item' : `Add to ${list.label}`;
  if (id && kept + items.length < (list.shape.maxItems ?? Infinity))
    addToggle(form, list, { id, role: 'add', off, on: '' });
  return items;
}
