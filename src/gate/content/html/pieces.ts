import { cached } from '../../text/cache.ts';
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
import { tokensOf, type Span, type Token } from './tokens.ts';

/** Where some text, a link or an image stands in the source. */
export interface Placed extends Span {
  hidden: boolean;
  /** How many elements are open around it. */
  depth: number;
  /** The span including the inline tags directly around it, as in `<a><b>text</b></a>`. */
  outer: Span;
}

export interface TextPiece extends Placed {
  kind: 'text' | 'entity';
  text: string;
}

/** An `<a>`, or a shape of Outlook's, that leads somewhere. Its span runs from its opening tag to its end. */
export interface Anchor extends Placed {
  target: string;
  href: Span;
  tags: Span[];
  /** Its own tag closes it and all that it holds, so it can be cut out whole. */
  balanced: boolean;
}

export interface Image extends Placed {
  alt: string;
  /** The `alt` attribute, or the empty place for one. */
  altSpan: Span;
}

/** What a mail program would draw, in order. An `anchor` precedes its label, and a `link` follows it. */
export type Piece =
  | TextPiece
  | { kind: 'break'; gap: 'line' | 'paragraph'; bullet: boolean }
  | { kind: 'anchor'; anchor: Anchor }
  | { kind: 'link'; target: string; anchor?: Anchor | undefined }
  /** A background has no `element`. */
  | { kind: 'image'; source: string; alt: string; unseen: boolean; sized: boolean; element?: Image }
  | { kind: 'title'; piece: TextPiece }
  /** Words in an attribute of the tag that starts at `tag`. */
  | { kind: 'attribute'; name: string; text: string; span: Span; tag: number }
  /** What is drawn without being text: the label of an input, a frame, or words from a style sheet. */
  | { kind: 'extra'; name: string; text: string }
  | { kind: 'comment'; text: string; start: number };

const names = (list: string): Set<string> => new Set(list.split(' '));
const VOID = names('area base br col embed hr img image input link meta source track wbr');
const EXTRAS = names('input iframe embed object video audio source');
const EXTRA_ATTRIBUTES = ['value', 'placeholder', 'alt', 'src', 'srcdoc', 'srcset', 'data', 'poster'];
const SPOKEN_ATTRIBUTES = ['title', 'aria-label', 'placeholder'];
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
  anchor?: Anchor | undefined;
}

export const piecesOf = cached((html): readonly Piece[] => readPieces(tokensOf(html)));

/** Linear in the size of the source, however it is nested. */
export function readPieces(tokens: Token[]): Piece[] {
  const sheet = sheetOf(tokens);
  const pieces: Piece[] = [];
  const stack: Element[] = [];
  const open = new Map<string, number>();
  let inlineTags = { start: 0, end: 0 };
  let lastPlaced: Placed | undefined;

  function place({ start, end }: Span, hidden = stack.at(-1)?.unseen ?? false): Placed {
    const outer = { start: inlineTags.end === start ? inlineTags.start : start, end };
    return (lastPlaced = { start, end, outer, hidden, depth: stack.length });
  }

  function addBreak(name: string, opening: boolean): boolean {
    const gap = PARAGRAPH.has(name) ? 'paragraph' : LINE.has(name) ? 'line' : undefined;
    const last = pieces.at(-1);
    const isBlankLine = name === 'br' && last?.kind === 'break';
    if (gap)
      pieces.push({ kind: 'break', gap: isBlankLine ? 'paragraph' : gap, bullet: opening && name === 'li' });
    return gap !== undefined;
  }

  /** `tag` is the closing tag, or the empty place at which one is implied. */
  function closeThrough(name: string | undefined, tag: Span): void {
    const innermost = stack.at(-1);
    for (let element = stack.pop(); element; element = stack.pop()) {
      const { anchor, target } = element;
      open.set(element.name, (open.get(element.name) ?? 1) - 1);
      if (anchor) {
        const isOwn = element.name === name && tag.end > tag.start;
        if (isOwn) anchor.tags.push(tag);
        anchor.balanced = isOwn && element === innermost;
        anchor.end = anchor.outer.end = isOwn ? tag.end : tag.start;
        lastPlaced = anchor;
      }
      if (target) pieces.push({ kind: 'link', target, anchor });
      if (element.name === name) return;
    }
  }

  function openElement(token: Token & { kind: 'open' }): void {
    const { name, attributes, spans, start, end } = token;
    if (ENDED_BY_NEXT.has(name) && stack.at(-1)?.name === name) closeThrough(name, { start, end: start });
    const style = styleFor(name, attributes, sheet);
    const outer = stack.at(-1)?.look ?? PLAIN;
    const look = style.size === 0 ? outer : lookOf(outer, style);
    const isBlock = addBreak(name, true);
    if (name === 'img' || name === 'image') {
      const image = imageOf(attributes, style, look);
      const afterName = start + 1 + name.length;
      const altSpan = spans.get('alt') ?? { start: afterName, end: afterName };
      pieces.push({ ...image, element: { ...place(token, image.unseen), alt: image.alt, altSpan } });
    }
    for (const key of name === 'input' ? [...SPOKEN_ATTRIBUTES, 'value'] : SPOKEN_ATTRIBUTES) {
      const [text, span] = [attributes.get(key), spans.get(key)];
      if (text && span) pieces.push({ kind: 'attribute', name: key, text, span, tag: start });
    }
    const source = backgroundOf(attributes);
    if (source) pieces.push({ kind: 'image', source, alt: 'background', unseen: false, sized: true });
    const extras = EXTRAS.has(name) ? EXTRA_ATTRIBUTES.flatMap((key) => attributes.get(key) || []) : [];
    if (extras.length > 0) pieces.push({ kind: 'extra', name, text: extras.join(', ') });
    const target = name === 'form' ? attributes.get('action') : attributes.get('href');
    if (name === 'area' || name === 'base') pieces.push({ kind: 'link', target: target ?? '' });
    const isXml = name.includes(':') || (open.get('svg') ?? 0) > (open.get('foreignobject') ?? 0);
    if (VOID.has(name) || (isXml && token.selfClosing)) return;
    const href = name === 'a' || name.startsWith('v:') ? spans.get('href') : undefined;
    const anchor =
      href && target?.trim()
        ? Object.assign(place(token), { target, href, tags: [{ start, end }], balanced: false })
        : undefined;
    if (anchor) pieces.push({ kind: 'anchor', anchor });
    else if (!isBlock) inlineTags = { start: inlineTags.end === start ? inlineTags.start : start, end };
    stack.push({
      name,
      look,
      unseen: look === outer ? (stack.at(-1)?.unseen ?? false) : isUnseen(look),
      target,
      anchor,
    });
    open.set(name, (open.get(name) ?? 0) + 1);
  }

  for (const token of tokens) {
    if (token.kind === 'open') openElement(token);
    else if (token.kind === 'close') {
      if (open.get(token.name)) closeThrough(token.name, token);
      if (!addBreak(token.name, false) && lastPlaced?.outer.end === token.start)
        lastPlaced.outer.end = token.end;
    } else if (token.kind === 'cdata' && open.get('svg')) {
      pieces.push({ kind: 'extra', name: 'drawing', text: token.text });
    } else if (token.kind === 'comment' || token.kind === 'cdata') {
      pieces.push({ kind: 'comment', text: token.text, start: token.start });
    } else if (stack.at(-1)?.name === 'style') {
      for (const text of addedWords(token.text)) pieces.push({ kind: 'extra', name: FROM_SHEET, text });
    } else if (stack.at(-1)?.name !== 'script') {
      const { start, end, outer, hidden, depth } = place(token);
      const piece = { kind: token.kind, text: token.text, start, end, outer, hidden, depth };
      pieces.push(stack.at(-1)?.name === 'title' ? { kind: 'title', piece } : piece);
    }
  }
  const end = tokens.at(-1)?.end ?? 0;
  closeThrough(undefined, { start: end, end });
  return pieces;
}

function imageOf(attributes: Map<string, string>, style: Style, look: Look): Piece & { kind: 'image' } {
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
