import { leaves } from '../content/content.ts';
import { isHtmlPath } from '../content/html/bodies.ts';
import { readableHtml } from '../content/html/readable.ts';
import type { Json } from '../content/json.ts';
import { withEmbedded } from './embedded.ts';
import type { Subject, Variables } from './policy.ts';
import { addressesInWords, readRecipients } from './recipients.ts';

/** Many mail APIs take HTML in a field named `body`, `content` or `value`. */
const MARKUP = /<\/?[a-z][a-z\d]*[\s/>]|<!--|&(?:#\w|\w+;)/i;

/** Each string of a value, with the words that it shows if it is an HTML body, or may be one. */
export function stringsOf(value: Json): { source: string; shown?: string; isHtml?: boolean }[] {
  return leaves(withEmbedded(value)).flatMap(({ path, value: source }) => {
    if (typeof source !== 'string') return [];
    const isHtml = isHtmlPath(path);
    return isHtml || MARKUP.test(source) ? { source, shown: readableHtml(source), isHtml } : { source };
  });
}

/** Runs `read` on first use. Its error is kept too, so that each rule gets it without the work. */
export function once<T>(read: () => T): () => T {
  let outcome: { value: T } | { error: unknown } | undefined;
  return () => {
    try {
      outcome ??= { value: read() };
    } catch (error) {
      outcome = { error };
    }
    if ('error' in outcome) throw outcome.error;
    return outcome.value;
  };
}

/** A class, because getters on an object literal would give each draft a shape of its own, which is slow to read. */
export class DraftVariables implements Variables {
  readonly content: Json;
  readonly key: string;
  readonly tool: string;
  readonly level: string;
  readonly findings: readonly string[];
  readonly lists: Variables['lists'];
  readonly #text: () => string;
  readonly #recipients: () => string[];
  readonly #addresses: () => string[];

  constructor(
    { content, recipients = [], key = '', tool = '', level = '', findings = [] }: Subject,
    lists: Variables['lists'],
  ) {
    this.content = typeof content === 'string' ? { text: content } : content;
    this.key = key;
    this.tool = tool;
    this.level = level;
    this.findings = findings;
    this.lists = lists;
    this.#text = once(() =>
      stringsOf(content)
        .flatMap(({ source, shown }) => (shown === undefined ? source : [source, shown]))
        .join('\n'),
    );
    this.#recipients = once(() => readRecipients(content, recipients));
    this.#addresses = once(() => [...new Set([...this.recipients, ...addressesInWords(this.text)])]);
  }

  get text(): string {
    return this.#text();
  }

  get recipients(): string[] {
    return this.#recipients();
  }

  get addresses(): string[] {
    return this.#addresses();
  }
}
