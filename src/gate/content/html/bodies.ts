import { displayValue } from '../feedback/changes.ts';
import type { Json } from '../json.ts';
import { readableHtml } from './readable.ts';

const HTML_NAME = /\/(?:html|html_?body|body_?html)$/i;
const TEXT_NAME = /\/(?:text|text_?body|body_?text|body|plain(?:_?text)?)$/i;

/** Whether a string at this path is an HTML body: nodemailer's `html`, or `HtmlBody` and the like. */
export function isHtmlPath(path: string): boolean {
  return HTML_NAME.test(path);
}

/** Whether a string at this path is the plain version of an HTML body beside it. */
export function isTextPath(path: string): boolean {
  return TEXT_NAME.test(path);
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
