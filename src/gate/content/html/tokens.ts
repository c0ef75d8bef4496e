import { Tokenizer } from 'htmlparser2';

/** Offsets in the source. */
export interface Span {
  start: number;
  end: number;
}

/** An `entity` is one character reference, decoded. `spans` holds each attribute's place, from its name to its last quote. */
export type Token = Span &
  (
    | { kind: 'text' | 'entity' | 'comment' | 'cdata'; text: string }
    | {
        kind: 'open';
        name: string;
        attributes: Map<string, string>;
        spans: Map<string, Span>;
        selfClosing: boolean;
      }
    | { kind: 'close'; name: string }
  );

/** Uses the tokenizer alone: the parser's stack of open tags is quadratic on deep nesting. `offset` is where `html` starts in a larger source. */
export function tokensOf(html: string, offset = 0): Token[] {
  const tokens: Token[] = [];
  let tag = { name: '', start: 0, attributes: new Map<string, string>(), spans: new Map<string, Span>() };
  let attribute = '';
  let attributeStart = 0;
  let value = '';
  const name = (start: number, end: number): string => html.slice(start, end).toLowerCase();
  const open = (last: number, selfClosing = false): void =>
    void tokens.push({
      kind: 'open',
      name: tag.name,
      start: tag.start,
      end: last + 1,
      attributes: tag.attributes,
      spans: tag.spans,
      selfClosing,
    });
  const comment = (start: number, last: number, closing = 0): void =>
    void tokens.push({ kind: 'comment', start, end: last + 1, text: html.slice(start, last - closing) });

  const tokenizer = new Tokenizer(
    { decodeEntities: true },
    {
      onopentagname: (start, end) =>
        void (tag = { name: name(start, end), start: start - 1, attributes: new Map(), spans: new Map() }),
      onattribname(start, end) {
        attribute = name(start, end);
        attributeStart = start;
        value = '';
      },
      onattribdata: (start, end) => void (value += html.slice(start, end)),
      onattribentity: (code) => void (value += String.fromCodePoint(code)),
      onattribend(_quote, end) {
        if (tag.attributes.has(attribute)) return;
        tag.attributes.set(attribute, value);
        tag.spans.set(attribute, { start: attributeStart, end });
      },
      onopentagend: open,
      onselfclosingtag: (last) => open(last, true),
      onclosetag(start, end) {
        const last = html.indexOf('>', end);
        if (last >= 0)
          tokens.push({ kind: 'close', name: name(start, end), start: start - 2, end: last + 1 });
      },
      ontext(start, end) {
        // A tag that is cut off by the end of the source is not text.
        if (end < html.length || start === (tokens.at(-1)?.end ?? 0))
          tokens.push({ kind: 'text', start, end, text: html.slice(start, end) });
      },
      ontextentity(code, end) {
        const last = tokens.at(-1);
        const text = String.fromCodePoint(code);
        // A few references stand for two characters, which are reported one at a time.
        if (last?.kind === 'entity' && last.end === end) last.text += text;
        else tokens.push({ kind: 'entity', start: html.lastIndexOf('&', end - 1), end, text });
      },
      oncomment: comment,
      oncdata: (start, last, closing) =>
        void tokens.push({ kind: 'cdata', start, end: last + 1, text: html.slice(start, last - closing) }),
      ondeclaration: comment,
      onprocessinginstruction: comment,
      onend() {},
    },
  );
  tokenizer.write(html);
  tokenizer.end();
  for (const span of offset
    ? tokens.flatMap((one) => (one.kind === 'open' ? [one, ...one.spans.values()] : one))
    : []) {
    span.start += offset;
    span.end += offset;
  }
  return tokens;
}
