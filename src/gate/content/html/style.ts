import type { Token } from './tokens.ts';

export type Style = Map<string, string>;

/** How an element's text looks, as far as that decides whether anyone can see it. */
export interface Look {
  /** Not drawn at all. Nothing inside can undo it. */
  removed: boolean;
  invisible: boolean;
  tiny: boolean;
  colour: string;
  /** `undefined` over a background image. */
  background: string | undefined;
}

export const PLAIN: Look = {
  removed: false,
  invisible: false,
  tiny: false,
  colour: '#000000',
  background: '#ffffff',
};

const OFFSETS = ['left', 'top', 'text-indent', 'margin-left', 'margin-top'];
const SIZES = ['width', 'height', 'max-width', 'max-height'];
const VISUAL =
  'display visibility opacity overflow font font-size color background background-color background-image';
const READ = new Set([...VISUAL.split(' '), ...OFFSETS, ...SIZES]);

const withoutComments = (css: string): string => css.replace(/\/\*[^]*?(?:\*\/|$)/g, '');

export function declarationsOf(css: string): [property: string, value: string][] {
  return withoutComments(css)
    .split(';')
    .flatMap((declaration): [string, string][] => {
      const colon = declaration.indexOf(':');
      const value = declaration.slice(colon + 1).replace(/! ?important/i, '');
      return colon < 0 ? [] : [[declaration.slice(0, colon).trim().toLowerCase(), value.trim()]];
    });
}

function styleOf(css: string): Style {
  if (css === '') return new Map();
  const read = declarationsOf(css.toLowerCase()).filter(([property]) => READ.has(property));
  return new Map(read.map(([property, value]) => [property, value.slice(0, 200)]));
}

/** The rules of the `<style>` elements by tag, `.class` or `#id`. Rules for some screens only are left out. */
export function sheetOf(tokens: Token[]): Map<string, Style> {
  const sheet = new Map<string, Style>();
  const sources: string[] = [];
  let inStyle = false;
  for (const token of tokens) {
    if (inStyle && token.kind === 'text') sources.push(token.text);
    inStyle = token.kind === 'open' && token.name === 'style';
  }
  if (sources.length === 0) return sheet;
  const heads: string[] = [];
  let conditions = 0;
  const isCondition = (head: string): boolean => head.includes('@') && /\(|print/.test(head);
  for (const [, text = '', brace] of withoutComments(sources.join('\n')).matchAll(/([^{}]*)([{}]|$)/g)) {
    const head = brace === '{' ? text.slice(text.lastIndexOf(';') + 1).toLowerCase() : (heads.pop() ?? '');
    if (brace === '{') heads.push(head);
    if (isCondition(head)) conditions += brace === '{' ? 1 : -1;
    if (brace === '{' || conditions > 0) continue;
    const style = styleOf(text);
    for (const selector of head.split(',').map((one) => one.trim())) {
      const parts = selector.split(/[\s>]+/);
      const name = /^[a-z0-9]*?([.#][\w-]+)$|^[a-z0-9]+$/.exec(parts.at(-1) ?? '');
      const key = name?.[1] ?? (parts.length === 1 ? name?.[0] : undefined);
      if (key) sheet.set(key, new Map([...(sheet.get(key) ?? []), ...style]));
    }
  }
  return sheet;
}

/** The `content` values of a style sheet that may spell words. One escape alone is a bullet or an icon. */
export function addedWords(css: string): string[] {
  const found = withoutComments(css).matchAll(/(?<![\w-])content\s*:((?:"[^"]*"|'[^']*'|[^;}])*)/gi);
  return Array.from(found, ([, value = '']) => value.replace(/! ?important/i, '').trim()).filter(
    (value) => /["'(]/.test(value) && /[\p{L}\p{N}]/u.test(value.replace(/\\[\da-f]{1,6}/i, '')),
  );
}

/** The URL of an element's background image, which may show text. */
export function backgroundOf(attributes: Map<string, string>): string | undefined {
  const inline = /url\([\s"']*([^"')]*)/i.exec(attributes.get('style') ?? '')?.[1];
  return (inline ?? attributes.get('background'))?.trim();
}

const OLD_ATTRIBUTES = { color: 'color', bgcolor: 'background-color', width: 'width', height: 'height' };
/** Every attribute that `styleFor` reads. */
const STYLING = ['style', 'class', 'id', 'hidden', 'background', ...Object.keys(OLD_ATTRIBUTES)];

export function styleFor(name: string, attributes: Map<string, string>, sheet: Map<string, Style>): Style {
  const attribute = (key: string): string => attributes.get(key)?.trim().toLowerCase() ?? '';
  const style: Style = new Map();
  if (name !== 'template' && !STYLING.some((key) => attributes.has(key))) return sheet.get(name) ?? style;
  for (const [key, property] of Object.entries(OLD_ATTRIBUTES))
    if (attribute(key)) style.set(property, attribute(key).slice(0, 200));
  if (attribute('background')) style.set('background-image', 'url(');
  if (attributes.has('hidden') || name === 'template') style.set('display', 'none');
  const classes = attribute('class').split(/\s+/);
  const rules = [name, ...classes.map((one) => `.${one}`), `#${attribute('id')}`].map((key) =>
    sheet.get(key),
  );
  for (const rule of [...rules, styleOf(attribute('style'))])
    for (const [property, value] of rule ?? []) style.set(property, value);
  return style;
}

/** A length in pixels, roughly. `NaN` when there is none. */
export function pixels(length: string | undefined): number {
  return Number.parseFloat(length ?? '') * (length?.endsWith('em') ? 16 : 1);
}

export function lookOf(outer: Look, style: Style): Look {
  const fontSize =
    style.get('font-size') ?? /(?:^| )([\d.]+(?:px|pt|r?em)|0)(?=[ /])/.exec(style.get('font') ?? '')?.[1];
  const isRelative = /(?:[^r]em|%|inherit)$/.test(fontSize ?? 'inherit');
  const backdrop =
    `${style.get('background-color') ?? ''} ${style.get('background') ?? ''} ${style.get('background-image') ?? ''}`.trim();
  const colour = style.get('color') ?? 'inherit';
  return {
    removed:
      outer.removed ||
      style.get('display') === 'none' ||
      pixels(style.get('opacity')) < 0.1 ||
      OFFSETS.some((property) => pixels(style.get(property)) <= -500) ||
      (style.get('overflow') === 'hidden' && SIZES.some((property) => pixels(style.get(property)) <= 1)),
    invisible: style.has('visibility')
      ? /hidden|collapse/.test(style.get('visibility') ?? '')
      : outer.invisible,
    tiny: pixels(fontSize) <= 3 || (isRelative && outer.tiny),
    colour: colour === 'inherit' ? outer.colour : hexOf(colour),
    background: /url\(|gradient\(/.test(backdrop)
      ? undefined
      : /^(?:none|inherit|transparent|)$/.test(hexOf(backdrop))
        ? outer.background
        : hexOf(backdrop),
  };
}

export function isUnseen({ removed, invisible, tiny, colour, background = '' }: Look): boolean {
  const channel = (hex: string, at: number): number => Number.parseInt(hex.slice(at, at + 2), 16);
  const alike = [colour, background].every((one) => /^#[0-9a-f]{6}$/.test(one))
    ? [1, 3, 5].every((at) => Math.abs(channel(colour, at) - channel(background, at)) <= 12)
    : colour === background;
  return removed || invisible || tiny || alike || colour === 'transparent';
}

/** `#rrggbb` for the usual spellings of a colour. Any other is returned as it is. */
function hexOf(colour: string): string {
  if (colour === 'white' || colour === 'black') return colour === 'white' ? '#ffffff' : '#000000';
  if (/^#[0-9a-f]{3}$/.test(colour)) return colour.replace(/\w/g, '$&$&');
  if (!colour.startsWith('rgb')) return colour;
  const [red = 0, green = 0, blue = 0, alpha = 1] = (colour.match(/[\d.]+/g) ?? []).map(Number);
  const digits = [red, green, blue].map((part) => Math.round(part).toString(16).padStart(2, '0'));
  return alpha < 0.1 ? 'transparent' : `#${digits.join('')}`;
}
