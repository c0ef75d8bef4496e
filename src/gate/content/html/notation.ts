import { clip } from '../../text/format.ts';
import { sha256 } from '../json.ts';
import { collapse, INLINE, plainText, type LinkWords, type Words } from './lines.ts';

/** What starts a line of words that are outside the flow of the mail, as in `[preheader] Ends Friday`. */
const MARKERS = ['preheader', 'Outlook only', 'page title', 'tooltip'] as const;
export type Marker = (typeof MARKERS)[number];

const MAX_TARGET = 80;
const TARGET = String.raw`\]\((?:[^()\n]|\([^()\n]*\))*\)`;
/** The parts of a wording that are not words of the mail. */
export const NOTATION = String.raw`${TARGET}|\[image:|\[(?:${MARKERS.join('|')})\](?!\()`;
const TOKENS = new RegExp(String.raw`\\[\\[\]]|\[image:(?:\\.|[^\\[\]])*\](?!\()|${TARGET}|\] ?\(|[^]`, 'g');
const HAS_NOTATION = /[\\[\]]/;
const MARKED = new RegExp(String.raw`^\[(${MARKERS.join('|')})\](?!\() ?`);

/** An edit that cannot be made. Its message tells the reviewer what to do. */
export class WordingError extends Error {}

export const quoted = (words: Words): string => `“${clip(plainText(words, true), 60) || 'image'}”`;

const escape = (text: string): string =>
  HAS_NOTATION.test(text) ? text.replace(/[[\]]|\\(?=[\\[\]\0]|$)/g, '\\$&') : text;

/** A target as it can stand between round brackets. */
export const wholeTarget = (target: string): string =>
  collapse(target).replaceAll('(', '%28').replaceAll(')', '%29');

/** A long target keeps its host and its start, and ends in a digest that tells it from the others. */
export function shortTarget(target: string): string {
  const whole = wholeTarget(target);
  const kept = Math.max(/^[^/]*\/\/[^/?#]*./.exec(whole)?.[0].length ?? 0, MAX_TARGET / 2);
  if (whole.length <= Math.max(MAX_TARGET, kept + 10)) return whole;
  return `${whole.slice(0, kept).toWellFormed()}…${sha256(target).slice(0, 8)}`;
}

/** Links as `[label](target)`, images as `[image: description]`, and the mail's own brackets after a backslash. */
export function write({ text, inlines }: Words, show = wholeTarget): string {
  if (inlines.length === 0) return escape(text);
  let next = 0;
  return escape(text).replace(/\0(\()?/g, (_found, bracket: string = '') => {
    const inline = inlines[next++]!;
    if (inline.kind === 'link') return `[${write(inline.label, show)}](${show(inline.target)})${bracket}`;
    // The space keeps a bracket that follows from being read as a target.
    return `[image:${inline.alt && ' '}${escape(inline.alt)}]${bracket && ' ('}`;
  });
}

export interface TypedLine extends Words {
  marker: Marker | undefined;
  followsBlank: boolean;
}

/** Reads what `write` wrote, after an edit. `resolve` gives the real target for a typed one. */
export function readWording(wording: string, resolve: (typed: string) => string): TypedLine[] {
  const typed: TypedLine[] = [];
  let followsBlank = false;
  for (const written of wording.split('\n')) {
    const line = written && collapse(written);
    if (line !== '') {
      const [prefix = '', marker] = MARKED.exec(line) ?? [];
      const { text, inlines } = readLine(line.slice(prefix.length), resolve);
      typed.push({ text, inlines, marker: marker as Marker | undefined, followsBlank });
    }
    followsBlank = line === '';
  }
  return typed;
}

type Item = string | Words['inlines'][number];

/** A typed bracket that is no part of a link stays a bracket. Half of a link is refused. */
function readLine(line: string, resolve: (typed: string) => string): Words {
  if (!HAS_NOTATION.test(line)) return { text: line, inlines: [] };
  const items: Item[] = [];
  let opened: number[] = [];
  for (const { 0: token, index } of line.matchAll(TOKENS)) {
    if (token.startsWith('[image:')) {
      items.push({
        kind: 'image',
        alt: token
          .slice(7, -1)
          .replace(/\\([\\[\]])/g, '$1')
          .trim(),
      });
    } else if (
      token.startsWith('](') ||
      (token === '] (' && /^(?:https?|mailto|tel):/i.test(line.slice(index + 3, index + 10)))
    ) {
      const start = opened.pop();
      if (start === undefined || !token.endsWith(')')) {
        const near = line.slice(Math.max(0, index - 20), index + 20);
        throw new WordingError(`The link near “${near}” is broken. Write it on one line as [label](target).`);
      }
      const label = items.splice(start).slice(1);
      const link: LinkWords = {
        kind: 'link',
        label: wordsFrom(label),
        target: resolve(token.slice(2, -1).trim()),
      };
      items.push(label[0] === ' ' ? ' ' : '', link, label.at(-1) === ' ' ? ' ' : '');
      opened = [];
    } else {
      if (token === '[') opened.push(items.length);
      if (token.startsWith(']')) opened.pop();
      items.push(token.length === 2 ? token.slice(1) : token);
    }
  }
  return wordsFrom(items);
}

function wordsFrom(items: Item[]): Words {
  const text = items.map((item) => (typeof item === 'string' ? item : INLINE)).join('');
  return { text: text.replace(/ +/g, ' ').trim(), inlines: items.filter((item) => typeof item !== 'string') };
}
