import { leaves } from '../content.ts';
import { displayValue } from '../feedback/changes.ts';
import type { Json } from '../json.ts';
import { labelOf, valueAt } from '../pointer.ts';
import { readableHtml } from './readable.ts';

const HTML_NAME = /\/(?:html|html_?body|body_?html)$/i;
const TEXT_NAME = /\/(?:text|text_?body|body_?text)$/i;

/** Whether a string at this path is an HTML body: nodemailer's `html`, or `HtmlBody` and the like. */
export function isHtmlPath(path: string): boolean {
  return HTML_NAME.test(path);
}

/** Whether two paths are one field, or the text and HTML versions of one body. */
export function sameBody(a: string, b: string): boolean {
  const body = (path: string): string => path.replace(HTML_NAME, '/text').replace(TEXT_NAME, '/text');
  return body(a) === body(b);
}

/** A value as a reviewer reads it. For HTML that is its readable text, so show the source as well. */
export function readableValue(value: Json, path: string): string {
  return typeof value === 'string' && isHtmlPath(path) ? readableHtml(value) : displayValue(value);
}

/** A warning when only one of a mail's text and HTML versions was edited, since recipients may see either. */
export function textHtmlMismatch(original: Json, edited: Json): string | undefined {
  const texts = leaves(original).filter(({ value }) => typeof value === 'string' && value.trim() !== '');
  const isEdited = ({ path, value }: (typeof texts)[number]): boolean => valueAt(edited, path) !== value;
  const bodies = texts.filter(({ path }) => isHtmlPath(path) || TEXT_NAME.test(path));
  for (const changed of bodies.filter(isEdited)) {
    const unedited = bodies.find((other) => sameBody(other.path, changed.path) && !isEdited(other));
    if (unedited) {
      return `“${labelOf(changed.path)}” was edited and “${labelOf(unedited.path)}” was not. Recipients may see either, so make the same change in both.`;
    }
  }
  return undefined;
}
