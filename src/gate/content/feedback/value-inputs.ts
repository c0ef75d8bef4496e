import { isHtmlPath } from '../html/bodies.ts';
import { rewordOrExplain, wordingOf } from '../html/wording.ts';
import { sameJson, type Json } from '../json.ts';
import type { Shape, ValueType } from '../schema/shape.ts';
import { displayValue } from './changes.ts';
import type { Field } from './field.ts';
import { addInput, type Form, type Place } from './form.ts';
import { splitText } from './split-text.ts';
import { adviceOn, parseScalar, retype } from './typed-text.ts';

/** The most that a menu holds in every channel. A longer `enum` is typed, and checked all the same. */
const MAX_CHOICES = 99;
const PROSE_KEY =
  /(?:body|text|message|content|description|comment|notes?|summary|reply|prompt|markdown|command|script|sql|query)$/i;
const ONE_LINE_KEY = /(?:subject|title|name|label|to|cc|from|address)$/i;
const ESSENTIAL_KEY = /^\/(?:to|subject|title|body|text|html|markdown|command)$/i;

const TYPE_CHOICES = [
  { value: 'string', label: 'Text' },
  { value: 'number', label: 'Number' },
  { value: 'boolean', label: 'True or false' },
];

export const hasMenu = ({ choices = [] }: Shape): boolean =>
  choices.length > 0 && choices.length <= MAX_CHOICES;

/** Whether clearing the input takes the value away, or makes it `null`. Only a schema allows either. */
export const mayBeUnset = (form: Form, { needed, shape }: Place): boolean =>
  form.schema !== undefined && (!needed || shape.nullable);

export const unsetValue = ({ needed, value }: Place): null | undefined =>
  needed || value === null ? null : undefined;

/** Adds the input for a text, number, boolean or choice, and gives the value as edited. */
export function scalarInput(form: Form, place: Place): Json | undefined {
  const { value, shape } = place;
  const unset = unsetValue(place);
  const optional = mayBeUnset(form, place) || (value === undefined && shape.nullable);
  if (!hasMenu(shape) && shape.type === 'string') {
    const text = textInput(form, place, !optional);
    return text === '' && optional && value !== '' ? unset : text;
  }

  const choices = hasMenu(shape) ? (shape.choices ?? []) : undefined;
  const chosen = choices?.findIndex((one) => sameJson(one.value, value)) ?? -1;
  const { id, typed } = addInput(form, place, {
    kind: choices ? 'choice' : shape.type === 'number' || shape.type === 'boolean' ? shape.type : 'text',
    value: value == null ? '' : choices ? String(chosen) : displayValue(value),
    required: !optional,
    choices: choices && choiceLabels(choices).map((label, index) => ({ value: String(index), label })),
  });
  const type = choices ? undefined : typeFor(form, place, shape, typed);
  if (typed === undefined && value !== undefined) return value;
  if (!typed && optional) return unset;
  const read = choices
    ? choices.find((_one, index) => String(index) === typed)?.value
    : parseScalar(type, typed ?? '');
  if (read === undefined && !place.removed)
    form.problems[id] = choices ? 'Choose one.' : adviceOn(type, typed ?? '');
  return read ?? value;
}

type Choice = NonNullable<Shape['choices']>[number];

/** The value is always named, because a title is the agent's own word for it. Text that reads like another choice is in quotes. */
function choiceLabels(choices: Choice[]): string[] {
  const spelt = choices.map(({ value }) => (value === '' ? '(empty)' : displayValue(value)));
  return choices.map(({ value, title }, at) => {
    const hasTwin = (other: Choice, index: number): boolean =>
      spelt[index] === spelt[at] && other.value !== value;
    const text = typeof value === 'string' && choices.some(hasTwin) ? JSON.stringify(value) : spelt[at]!;
    return title && title.toLowerCase() !== text.toLowerCase() ? `${title} (${text})` : text;
  });
}

/** The type of what was typed. Where nothing says, the person is asked. */
function typeFor(
  form: Form,
  place: Place,
  { type }: Shape,
  typed: string | undefined,
): ValueType | undefined {
  if (type !== undefined || place.locked) return type;
  const name = `Type of ${place.label}`;
  const help = 'Needed only if it could be read as a number, or as true or false.';
  const menu = { kind: 'choice', value: '', label: name, name, choices: TYPE_CHOICES, help } as const;
  const asked = addInput(form, place, menu, 'type');
  const chosen = TYPE_CHOICES.find(({ value }) => value === asked.typed)?.value as ValueType | undefined;
  const isDoubtful = (line: string): boolean =>
    (parseScalar('number', line.trim()) ?? parseScalar('boolean', line.trim())) !== undefined;
  if (!chosen && typed?.split('\n').every((line) => line.trim() === '' || isDoubtful(line)) && typed !== '')
    form.problems[asked.id] = 'Choose whether this is text, a number, or true or false.';
  return chosen;
}

function textInput(form: Form, place: Place, isKept: boolean): string {
  const { path, shape } = place;
  const text = typeof place.value === 'string' ? place.value : '';
  const hasSchema = form.schema !== undefined;
  const required =
    isKept && (hasSchema ? place.value !== '' : text !== '' && (path === '' || ESSENTIAL_KEY.test(path)));
  if (typeof place.value !== 'string' || !isHtmlPath(path)) {
    const format = shape.format ?? (/markdown$/i.test(path) ? 'markdown' : undefined);
    return textInputs(form, place, text, { multiline: takesParagraphs(place, text), required, format }).text;
  }

  const [label, wording] = [place.label, wordingOf(text)];
  const words = wording
    ? textInputs(form, place, wording, {
        label: `${label} wording`,
        html: 'wording',
        multiline: true,
        required,
      })
    : undefined;
  textInputs(form, place, text, { label: `${label} source`, html: 'source', multiline: true, locked: true });
  if (!words?.touched) return text;
  const { html, problem } = rewordOrExplain(text, words.text);
  if (problem) form.problems[words.touched] = problem;
  return html ?? text;
}

function takesParagraphs({ path, shape }: Place, text: string): boolean {
  if (path === '' || text.length > 100 || /[\r\n]/.test(text) || shape.format === 'markdown') return true;
  if (shape.format || (shape.maxLength ?? Infinity) <= 100 || ONE_LINE_KEY.test(path)) return false;
  return PROSE_KEY.test(path) || text.split(' ').length > 4;
}

/** Adds as many inputs as a text needs. `touched` is the id of the last one that was changed. */
export function textInputs(
  form: Form,
  place: Place,
  original: string,
  given: Partial<Field>,
): { text: string; touched: string | undefined } {
  const label = given.label ?? place.label;
  const parts = splitText(original, form.maxLength);
  let touched: string | undefined;
  const edited = parts.map((value, index) => {
    const part = parts.length > 1 && { label: `${label} (${index + 1} of ${parts.length})`, required: false };
    const role = given.format === 'json' ? `json ${index}` : '';
    const { id, typed } = addInput(form, place, { kind: 'text', value, ...given, ...part }, role);
    if (typed === undefined) return value;
    touched = id;
    return retype(value, typed);
  });
  return { text: edited.join(''), touched };
}

/** Whether a list can be edited as one item a line, and come back the same. */
export function fitsInLines(form: Form, items: Json[], item: Shape): boolean {
  const isLine = (one: Json): boolean =>
    typeof one === 'string'
      ? one !== '' && one === one.trim() && !/[\r\n\0]/.test(one)
      : typeof one !== 'object';
  const isScalar = item.type !== 'array' && item.type !== 'object';
  return (
    isScalar &&
    items.every((one) => typeof one === item.type && isLine(one)) &&
    items.map(displayValue).join('\n').length <= form.maxLength
  );
}

/** Adds the input for a list with one item a line, and gives the list as edited. */
export function linesInput(form: Form, place: Place, item: Shape): Json | undefined {
  const { value } = place;
  const names = hasMenu(item) && `Any of: ${item.choices?.map((one) => displayValue(one.value)).join(', ')}.`;
  const { id, typed } = addInput(form, place, {
    kind: 'list',
    value: Array.isArray(value) ? value.map(displayValue).join('\n') : '',
    multiline: true,
    help: [place.shape.help, names].filter(Boolean).join(' ') || undefined,
    format: undefined,
  });
  const type = item.choices ? item.type : typeFor(form, place, item, typed);
  if (typed === undefined && value !== undefined) return value;
  if (!typed) return mayBeUnset(form, place) ? unsetValue(place) : [];
  const lines = typed.split('\n').flatMap((line) => line.trim() || []);
  const items = lines.map(
    (line) => item.choices?.find((one) => displayValue(one.value) === line)?.value ?? parseScalar(type, line),
  );
  const bad = items.indexOf(undefined);
  if (bad < 0) return items as Json[];
  form.problems[id] = `Line ${bad + 1}: ${adviceOn(type, lines[bad] ?? '')}`;
  return value;
}
