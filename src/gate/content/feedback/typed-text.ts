import { keepsItsDigits } from '../exact-json.ts';
import type { Json } from '../json.ts';
import type { ValueType } from '../schema/shape.ts';
import { applyEdits } from './apply.ts';
import { deriveSplices } from './derive.ts';

/** Applies the changes that a form makes even to untouched text. */
export const asReturned = (text: string): string =>
  text.replace(/\r\n?/g, '\n').replaceAll('\0', '\ufffd').trim();

const NUMBER = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

/** What to tell a person whose text `parseScalar` refused. */
export function adviceOn(type: ValueType | undefined, typed: string): string {
  if (type === 'boolean') return 'Enter true or false.';
  return NUMBER.test(typed)
    ? 'This number cannot be kept exactly. Enter one with fewer digits.'
    : 'Enter a number.';
}

/** Typed text as a value of this type, or `undefined` if it is none. A number that would be rounded is none. */
export function parseScalar(type: ValueType | undefined, typed: string): Json | undefined {
  if (type === 'boolean') return /^(true|false)$/i.test(typed) ? typed.toLowerCase() === 'true' : undefined;
  if (type !== 'number') return typed;
  const number = NUMBER.test(typed) ? Number(typed) : NaN;
  return Math.abs(number) <= Number.MAX_SAFE_INTEGER && keepsItsDigits(typed) ? number : undefined;
}

/** Applies the typed changes to the original, keeping its outer white space and its line ends. */
export function retype(original: string, typed: string): string {
  if (typed === '') return '';
  const shown = asReturned(original);
  const lead = original.length - original.trimStart().length;
  const body = original.trim();
  const lineEnd = original.includes('\r\n') && !/(?<!\r)\n/.test(original) ? '\r\n' : '\n';

  // Where each unit of the shown text starts in the original, in which a CRLF takes two.
  const offsets = [lead];
  for (let at = 0; at < body.length; offsets.push(lead + at))
    at += body[at] === '\r' && body[at + 1] === '\n' ? 2 : 1;
  const splices = deriveSplices(shown, typed).map((splice) => {
    const [at = 0, end = 0] = [offsets[splice.at], offsets[splice.at + splice.was.length]];
    return { ...splice, at, was: original.slice(at, end), now: splice.now.replaceAll('\n', lineEnd) };
  });
  return applyEdits(original, splices);
}
