import { Parser } from 'htmlparser2';
import { part, TooComplexError, trimmed, type Span, type SplitDocument } from './part.ts';
import { sanitise } from './sanitise.ts';

// The parser and the sanitiser both take quadratic time in the depth.
const MAX_DEPTH = 256;

const names = (list: string): Set<string> => new Set(list.split(' '));
const FRAME = names('html head body');
const WRAPPERS = names('div main article section center form');
const BLOCKS = names(
  'address article aside blockquote center details dialog div dl fieldset figure footer form h1 h2 h3 h4 h5 h6 ' +
    'header hgroup hr li main menu nav ol p pre section table ul',
);
const UNSEEN = names('script style template title iframe object svg textarea select');

interface Element extends Span {
  name: string;
  children: Element[];
}

/** The block elements directly under `body`, or under a lone wrapper there. */
export function splitHtml(source: string): SplitDocument {
  let blocks = blocksAmong(parse(source));
  for (let [lone] = blocks; lone && blocks.length === 1; [lone] = blocks) {
    const inner = WRAPPERS.has(lone.name) || !BLOCKS.has(lone.name) ? blocksAmong(lone.children) : [];
    if (inner.length === 0) break;
    blocks = inner;
  }
  const spans = blocks.length > 0 ? blocks : [{ start: 0, end: source.length }];
  return {
    blocks: spans
      .map((span) => trimmed(source, span))
      .filter((span) => span.end > span.start)
      .map((span) => part(source, span, sanitise)),
    renderGap: sanitise,
  };
}

function blocksAmong(elements: Element[]): Element[] {
  return elements.flatMap((element) => {
    if (FRAME.has(element.name)) return blocksAmong(element.children);
    return isBlock(element) ? [element] : [];
  });
}

function isBlock({ name, children }: Element): boolean {
  return BLOCKS.has(name) || (!UNSEEN.has(name) && children.some(isBlock));
}

function parse(source: string): Element[] {
  const root: Element = { name: '', start: 0, end: source.length, children: [] };
  const open = [root];
  let foreignTags = 0;
  const tagStart = (): number => {
    const at = source.indexOf('<', parser.startIndex);
    return at < 0 ? source.length : at;
  };
  const parser: Parser = new Parser({
    onopentagname(name) {
      const element = { name, start: tagStart(), end: source.length, children: [] };
      open.at(-1)?.children.push(element);
      open.push(element);
      if (open.length > MAX_DEPTH) throw new TooComplexError(`its tags nest more than ${MAX_DEPTH} deep`);
      // htmlparser2 keeps these on a second stack, which grows without bound if they are never closed.
      if (/^(svg|math|mi|mo|mn|ms|mtext|annotation-xml|foreignobject|desc|title)$/.test(name)) foreignTags++;
      if (foreignTags > 50_000) throw new TooComplexError('it has too many drawings and formulas');
    },
    onclosetag(_name, implied) {
      const element = open.length > 1 ? open.pop() : undefined;
      if (!element) return;
      const next = tagStart();
      const endedByOwnTag = !implied || next === element.start;
      element.end = endedByOwnTag ? source.indexOf('>', parser.endIndex) + 1 || source.length : next;
    },
  });
  parser.end(source);
  return root.children;
}
