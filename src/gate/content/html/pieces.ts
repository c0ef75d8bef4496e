import { LRUCache } from 'lru-cache';
import {
  addedWords,
  backgroundOf,
  isUnseen,
  lookOf,
  pixels,
  PLAIN,
  sheetOf,
  styleFor,
  type Look,
  type Style,
} from './style.ts';
import { tokensOf, type Token } from './tokens.ts';

export interface TextPiece {
  kind: 'text' | 'entity';
  text: string;
  start: number;
  end: number;
  hidden: boolean;
  /** How many elements are open around it. */
  depth: number;
  /** The span including the inline tags directly around it, as in `<a><b>text</b></a>`. */
  outer: { start: number; end: number };
}

/** What a mail program would draw, in order. A `link` follows its label. */
export type Piece =
  | TextPiece
  | { kind: 'break'; gap: 'line' | 'paragraph'; bullet: boolean }
  | { kind: 'link'; target: string }
  | { kind: 'image'; source: string; alt: string; unseen: boolean; sized: boolean }
  /** What is drawn without being text: the label of an input, a frame, or words from a style sheet. */
  | { kind: 'extra'; name: string; text: string }
  | { kind: 'comment'; text: string };

const names = (list: string): Set<string> => new Set(list.split(' '));
const VOID = names('area base br col embed hr img image input link meta source track wbr');
const NOT_TEXT = names('script style title');
const EXTRAS = names('input iframe embed object video audio source');
const EXTRA_ATTRIBUTES = ['value', 'placeholder', 'alt', 'src', 'srcdoc', 'srcset', 'data', 'poster'];
export const FROM_SHEET = 'style sheet adds';
const PARAGRAPH = names('p h1 h2 h3 h4 h5 h6 blockquote pre ul ol dl table hr');
const LINE = names(
  'br div li tr td th dt dd caption center section article header footer main nav aside address figure figcaption form body',
);
const ENDED_BY_NEXT = names('p li td th tr dt dd a');

interface Element {
  name: string;
  look: Look;
  unseen: boolean;
  target?: string | undefined;
}

const recent = new LRUCache<string, readonly Piece[]>({ max: 4, memoMethod: readPieces });

/** Cached: drawing one review parses the same source many times, which at the size limit would delay a click's ack. */
export function piecesOf(html: string): readonly Piece[] {
  // Short sources are cheap, and must not push a long one out.
  return html.length < 10_000 ? readPieces(html) : recent.memo(html);
}

/** Linear in the size of the source, however it is nested. */
function readPieces(html: string): Piece[] {
  const tokens = tokensOf(html);
  const sheet = sheetOf(tokens);
  const pieces: Piece[] = [];
  const stack: Element[] = [];
  const open = new Map<string, number>();
  let inlineTags = { start: 0, end: 0 };
  let lastText: TextPiece | undefined;

  function addBreak(name: string, opening: boolean): boolean {
    const gap = PARAGRAPH.has(name) ? 'paragraph' : LINE.has(name) ? 'line' : undefined;
    const last = pieces.at(-1);
    const isBlankLine = name === 'br' && last?.kind === 'break';
    if (gap)
      pieces.push({ kind: 'break', gap: isBlankLine ? 'paragraph' : gap, bullet: opening && name === 'li' });
    return gap !== undefined;
  }

  function closeThrough(name: string | undefined): void {
    for (let element = stack.pop(); element; element = stack.pop()) {
      open.set(element.name, (open.get(element.name) ?? 1) - 1);
      if (element.target) pieces.push({ kind: 'link', target: element.target });
      if (element.name === name) return;
    }
  }

  function openElement({ name, attributes, start, end }: Token & { kind: 'open' }): void {
    if (ENDED_BY_NEXT.has(name) && stack.at(-1)?.name === name) closeThrough(name);
    const style = styleFor(name, attributes, sheet);
    const outer = stack.at(-1)?.look ?? PLAIN;
    const look = lookOf(outer, style);
    const isBlock = addBreak(name, true);
    if (name === 'img' || name === 'image') pieces.push(imageOf(attributes, style, look));
    const source = backgroundOf(attributes);
    if (source) pieces.push({ kind: 'image', source, alt: 'background', unseen: false, sized: true });
    const extras = EXTRAS.has(name) ? EXTRA_ATTRIBUTES.flatMap((key) => attributes.get(key) || []) : [];
    if (extras.length > 0) pieces.push({ kind: 'extra', name, text: extras.join(', ') });
    const target = name === 'form' ? attributes.get('action') : attributes.get('href');
    if (name === 'area' || name === 'base') pieces.push({ kind: 'link', target: target ?? '' });
    if (VOID.has(name)) return;
    if (!isBlock) inlineTags = { start: inlineTags.end === start ? inlineTags.start : start, end };
    stack.push({ name, look, unseen: isUnseen(look), target });
    open.set(name, (open.get(name) ?? 0) + 1);
  }

  for (const token of tokens) {
    if (token.kind === 'open') openElement(token);
    else if (token.kind === 'close') {
      if (open.get(token.name)) closeThrough(token.name);
      if (!addBreak(token.name, false) && lastText?.outer.end === token.start) lastText.outer.end = token.end;
    } else if (token.kind === 'comment') pieces.push({ kind: 'comment', text: token.text });
    else if (stack.at(-1)?.name === 'style') {
      for (const text of addedWords(token.text)) pieces.push({ kind: 'extra', name: FROM_SHEET, text });
    } else if (![...NOT_TEXT].some((name) => open.get(name))) {
      const { kind, text, start, end } = token;
      const outer = { start: inlineTags.end === start ? inlineTags.start : start, end };
      const hidden = stack.at(-1)?.unseen ?? false;
      lastText = { kind, text, start, end, outer, hidden, depth: stack.length };
      pieces.push(lastText);
    }
  }
  closeThrough(undefined);
  return pieces;
}

function imageOf(attributes: Map<string, string>, style: Style, look: Look): Piece {
  const sides = [pixels(style.get('width')), pixels(style.get('height'))].filter(
    (side) => !Number.isNaN(side),
  );
  const isDot = sides.includes(0) || (sides.length > 0 && sides.every((side) => side <= 3));
  return {
    kind: 'image',
    source: (attributes.get('src') ?? attributes.get('srcset') ?? '').trim(),
    alt: attributes.get('alt')?.trim() ?? '',
    unseen: isDot || look.removed || look.invisible,
    sized: sides.length > 0,
  };
}
