import { Tokenizer } from 'htmlparser2';

/** `start` and `end` are offsets in the source. An `entity` is one character reference, decoded. */
export type Token = { start: number; end: number } & (
  | { kind: 'text' | 'entity' | 'comment'; text: string }
  | { kind: 'open'; name: string; attributes: Map<string, string> }
  | { kind: 'close'; name: string }
);

/** Uses the tokenizer alone: the parser's stack of open tags is quadratic on deep nesting. */
export function tokensOf(html: string): Token[] {
  const tokens: Token[] = [];
  let tag = { name: '', start: 0, attributes: new Map<string, string>() };
  let attribute = '';
  let value = '';
  const name = (start: number, end: number): string => html.slice(start, end).toLowerCase();
  const open = (last: number): void => void tokens.push({ kind: 'open', ...tag, end: last + 1 });
  const comment = (start: number, last: number, closing = 0): void =>
    void tokens.push({ kind: 'comment', start, end: last + 1, text: html.slice(start, last - closing) });

  const tokenizer = new Tokenizer(
    { decodeEntities: true },
    {
      onopentagname: (start, end) =>
        void (tag = { name: name(start, end), start: start - 1, attributes: new Map() }),
      onattribname(start, end) {
        attribute = name(start, end);
        value = '';
      },
      onattribdata: (start, end) => void (value += html.slice(start, end)),
      onattribentity: (code) => void (value += String.fromCodePoint(code)),
      onattribend() {
        if (!tag.attributes.has(attribute)) tag.attributes.set(attribute, value);
      },
      onopentagend: open,
      onselfclosingtag: open,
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
      oncdata: comment,
      ondeclaration: comment,
      onprocessinginstruction: comment,
      onend() {},
    },
  );
  tokenizer.write(html);
  tokenizer.end();
  return tokens;
}
