import MarkdownIt from 'markdown-it';
import { parseUrl } from '../gate/text/url.ts';
import type { DraftField } from './section.ts';

/** A stretch of rendered Markdown. Its text is literal, and holds the line breaks and the marks of lists. */
export interface StyledRun {
  text: string;
  style: 'bold' | 'italic' | 'code' | undefined;
}

type Token = ReturnType<typeof markdown.parse>[number];

/** A longer text is shown once, as source. */
const MAX_LENGTH = 10_000;

// A strike in a mail is always the reviewer's, and a card has no tables. Link definitions stay in sight as text.
const markdown = new MarkdownIt({ html: false, maxNesting: 20 }).disable([
  'strikethrough',
  'table',
  'reference',
]);

/**
 * A Markdown field as it would read, for a card or a mail to show before its source. Nothing in it can be followed or
 * loaded: a link is its words and then its address. `undefined` when the source says all there is to see.
 */
export function renderedMarkdown({ format, note, text }: DraftField): StyledRun[] | undefined {
  if (format !== 'markdown' || note !== undefined || text.length > MAX_LENGTH) return undefined;
  const runs = blockRuns(markdown.parse(text, {}));
  const rendered = runs.map((run) => run.text).join('');
  return rendered.trim() === '' || rendered === text.trim() ? undefined : runs;
}

const unstyled = (text: string): StyledRun => ({ text, style: undefined });

function blockRuns(tokens: Token[]): StyledRun[] {
  const runs: StyledRun[] = [];
  /** For each list around the text, its next number, or `undefined` for bullets. */
  const lists: (number | undefined)[] = [];
  let [quotes, marker] = [0, ''];
  function startLine(): void {
    const gap = runs.length === 0 ? '' : lists.length > 0 ? '\n' : '\n\n';
    runs.push(unstyled(gap + '│ '.repeat(quotes) + '    '.repeat(Math.max(0, lists.length - 1)) + marker));
    marker = '';
  }
  for (const [index, token] of tokens.entries()) {
    const { type } = token;
    if (type.startsWith('blockquote')) quotes += token.nesting;
    else if (type === 'bullet_list_open') lists.push(undefined);
    else if (type === 'ordered_list_open') lists.push(Number(token.attrGet('start') ?? 1));
    else if (type.endsWith('_list_close')) lists.pop();
    else if (type === 'list_item_open') {
      const number = lists.pop();
      lists.push(number === undefined ? undefined : number + 1);
      marker += number === undefined ? '• ' : `${number}. `;
    } else if (token.nesting === 0) {
      startLine();
      if (type === 'inline') runs.push(...inlineRuns(token, tokens[index - 1]?.type === 'heading_open'));
      else runs.push(type === 'hr' ? unstyled('────────') : { text: token.content.trimEnd(), style: 'code' });
    }
  }
  return runs.filter(({ text }) => text !== '');
}

function inlineRuns({ children }: Token, isHeading: boolean): StyledRun[] {
  const depth = { strong: isHeading ? 1 : 0, em: 0 };
  let target = '';
  return (children ?? []).flatMap((token): StyledRun | [] => {
    const { type, tag, content } = token;
    if (tag === 'strong' || tag === 'em') depth[tag] += token.nesting;
    if (type === 'link_open') target = token.markup === 'autolink' ? '' : addressOf(token, 'href');
    if (type === 'link_close') return unstyled(target && ` (${target})`);
    if (type === 'image') return unstyled(`[Image: ${content} (${addressOf(token, 'src')})]`);
    if (type.endsWith('break')) return unstyled('\n');
    if (type === 'code_inline') return { text: content, style: 'code' };
    return { text: content, style: depth.strong > 0 ? 'bold' : depth.em > 0 ? 'italic' : undefined };
  });
}

/** The address that a browser would open, without the user name of `https://bank.example@other.example`. */
function addressOf(token: Token, attribute: string): string {
  const address = String(token.attrGet(attribute));
  const url = parseUrl(address);
  return url ? Object.assign(url, { username: '', password: '' }).href : address;
}
