import { reword } from '../html/wording.ts';
import type { Json } from '../json.ts';
import { replaceAt, valueAt } from '../pointer.ts';
import { applyEdits } from './apply.ts';
import { deriveSplices } from './derive.ts';
import { fields, type Field, type FieldOptions } from './fields.ts';

/** What a form returned, by field id. Absent or `null` means untouched; `''` means cleared. */
type FieldValues = Record<string, string | null | undefined>;

/** Either the whole edited content, or what is wrong with each field that cannot be read. */
export type FormReading =
  | { content: Json; problems?: never }
  | { content?: never; problems: Record<string, string> };

/** Applies the changes that a form makes even to untouched text. */
export const asReturned = (text: string): string =>
  text.replace(/\r\n?/g, '\n').replaceAll('\0', '\ufffd').trim();

/** The content after a form made by `fields` with the same options. What nobody touched comes back byte for byte. */
export function readFields(content: Json, values: FieldValues, options: FieldOptions = {}): FormReading {
  const problems: Record<string, string> = {};
  const texts = new Map<string, string>();
  const changed = new Map<string, Json | undefined>();
  const reworded = new Map<string, string>();

  for (const field of fields(content, options)) {
    if (field.html === 'source') continue;
    const returned = field.locked ? undefined : values[field.id];
    const typed = returned == null ? undefined : asReturned(returned.toWellFormed());
    const touched = typed !== undefined && typed !== asReturned(field.value);
    if (field.kind === 'text') {
      texts.set(
        field.path,
        (texts.get(field.path) ?? '') + (touched ? retype(field.value, typed) : field.value),
      );
      if (touched) changed.set(field.path, undefined);
      if (touched && field.html) reworded.set(field.path, field.id);
    } else if (touched) {
      const value = parseValue(field, typed);
      if (value === undefined)
        problems[field.id] = field.kind === 'number' ? 'Enter a number.' : 'Enter true or false.';
      changed.set(field.path, value);
    }
  }
  for (const [path, id] of reworded) {
    const html = reword(valueAt(content, path) as string, texts.get(path) ?? '');
    if (html === undefined)
      problems[id] = 'The markup cannot hold this change. Make a smaller one, or request changes.';
    changed.set(path, html);
  }
  if (Object.keys(problems).length > 0) return { problems };

  let edited = content;
  for (const [path, value] of changed) edited = replaceAt(edited, path, value ?? texts.get(path));
  return { content: edited };
}

function parseValue({ kind }: Field, typed: string): Json | undefined {
  if (kind === 'list') return typed.split('\n').flatMap((line) => line.trim() || []);
  if (kind === 'boolean') return /^(true|false)$/i.test(typed) ? typed.toLowerCase() === 'true' : undefined;
  const number = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(typed) ? Number(typed) : NaN;
  return Math.abs(number) <= Number.MAX_SAFE_INTEGER ? number : undefined;
}

/** Applies the typed changes to the original, keeping its outer white space and its line ends. */
function retype(original: string, typed: string): string {
  if (typed === '') return '';
  const shown = asReturned(original);
  const lead = original.length - original.trimStart().length;
  const body = original.trim();
  const lineEnd = original.includes('\r\n') && !/(?<!\r)\n/.test(original) ? '\r\n' : '\n';

  // Where each unit of the shown text starts in the original, in which a CRLF takes two.
  const offsets = [
    ...Array.from(body.matchAll(/\r\n|[^]/g), (unit) => lead + unit.index),
    lead + body.length,
  ];
  const splices = deriveSplices(shown, typed).map((splice) => {
    const [at = 0, end = 0] = [offsets[splice.at], offsets[splice.at + splice.was.length]];
    return { ...splice, at, was: original.slice(at, end), now: splice.now.replaceAll('\n', lineEnd) };
  });
  return applyEdits(original, splices);
}
