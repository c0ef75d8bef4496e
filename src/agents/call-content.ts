import { isPlainObject } from '../gate/content/json.ts';
import type { CallLayout } from '../gate/content/schema/tool-call.ts';

type Fields = Record<string, unknown>;

interface CallContent<Input> {
  content: Fields;
  /** The fields that say which call this is. */
  locked: string[];
  layout: CallLayout;
  inputOf(content: Fields): Input;
}

/**
 * The labels, such as the tool's name, are part of what is approved, so two tools with the same arguments never
 * share an answer. The arguments stay at the top, where the gate looks for recipients and attachments.
 */
export function callContent<Input>(labels: Record<string, string>, input: Input): CallContent<Input> {
  const named = isPlainObject(input);
  const fields: Fields = named ? input : { input };
  const added = Object.entries(labels).map(([name, value]) => [freeKey(name, fields), value] as const);
  const isLabel = (key: string): boolean => added.some(([name]) => name === key);
  return {
    content: { ...Object.fromEntries(added), ...fields },
    locked: added.map(([name]) => `/${name}`),
    layout: { labels: added.map(([name]) => name), inputAt: named ? undefined : 'input' },
    inputOf: (content) =>
      (named
        ? Object.fromEntries(Object.entries(content).filter(([key]) => !isLabel(key)))
        : content['input']) as Input,
  };
}

/** Prefixes a label with underscores until it cannot be mistaken for an argument of the same name. */
function freeKey(name: string, fields: Fields): string {
  const rivals = Object.keys(fields).filter((key) => key.replace(/^_+/, '') === name);
  return name.padStart(Math.max(0, ...rivals.map((key) => key.length + 1)), '_');
}
