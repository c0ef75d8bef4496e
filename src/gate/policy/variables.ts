import { leaves } from '../content/content.ts';
import { isHtmlPath } from '../content/html/bodies.ts';
import { readableHtml } from '../content/html/readable.ts';
import type { Json } from '../content/json.ts';
import type { Subject, Variables } from './policy.ts';
import { readRecipients } from './recipients.ts';

/** Each string of a value, with the words that it shows if it is an HTML body. */
export function stringsOf(value: Json): { source: string; shown?: string }[] {
  return leaves(value).flatMap(({ path, value: source }) => {
    if (typeof source !== 'string') return [];
    return isHtmlPath(path) ? { source, shown: readableHtml(source) } : { source };
  });
}

/** Runs `read` on first use. Its error is kept too, so that each rule gets it without the work. */
function once<T>(read: () => T): () => T {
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

export function variablesOf(subject: Subject, lists: Variables['lists']): Variables {
  const { content, key = '', tool = '', level = '', findings = [] } = subject;
  const recipients = once(() => readRecipients(content, subject.recipients ?? []));
  const text = once(() =>
    stringsOf(content)
      .flatMap(({ source, shown }) => (shown === undefined ? source : [source, shown]))
      .join('\n'),
  );
  return {
    content: typeof content === 'string' ? { text: content } : content,
    get text() {
      return text();
    },
    get recipients() {
      return recipients();
    },
    key,
    tool,
    level,
    findings,
    lists,
  };
}
