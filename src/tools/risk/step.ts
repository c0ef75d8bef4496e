import { clip } from '../../gate/text/format.ts';

export const TOOLS = ['shell', 'python', 'javascript'] as const;

/** Something that an agent wants to run. */
export interface Action {
  tool: (typeof TOOLS)[number];
  text: string;
}

/** A program about to run. Quotes are removed, and a wrapper and what it wraps are a step each. */
export interface CommandStep {
  kind: 'command';
  /** In lower case and without its folder: `git` for `/usr/bin/git`. */
  name: string;
  args: string[];
  /** What a pipe or a heredoc feeds it. */
  input: string | undefined;
}

/** A call in Python or JavaScript. */
export interface CallStep {
  kind: 'call';
  /** With imports and variables resolved: `shutil.rmtree`, `requests.Session().post`. */
  name: string;
  args: Value[];
  /** Python's keyword arguments. */
  keywords: Fields;
  /** The call whose result this one is made on. */
  receiver: CallStep | undefined;
}

/** What an action would do, one step at a time. Rules judge steps. */
export type Step =
  | CommandStep
  | CallStep
  | { kind: 'redirect'; path: string; empties?: boolean }
  | { kind: 'unreadable'; why: string };

/** A dictionary or an object. When `open`, it may have more entries than those seen. */
export interface Fields {
  type: 'fields';
  entries: Map<string, Value>;
  open: boolean;
}

/** As much of a value in code as can be told without running it. */
export type Value =
  | { type: 'text'; text: string }
  | { type: 'list'; items: Value[] }
  | { type: 'name'; name: string; origin?: CallStep | undefined; isFunction?: true }
  | Fields;

export interface Rule {
  category: string;
  /** A short reason for the reviewer when the step is risky. */
  check(step: Step): string | false | undefined;
}

// Marks a placeholder. It is a letter, so that the text still parses as shell, Python and JavaScript.
export const HOLE = '\u01c2';

/** Stands for text that is known only at run time. */
export function hole(name: string): string {
  return HOLE + (/^\w{1,40}$/.test(name) ? name : 'value');
}

/** False for text with a part, such as `$HOST`, that is known only at run time. */
export function isKnown(text: string): boolean {
  return !text.includes(HOLE);
}

/** The last segment of a path or URL. Empty after a trailing slash, unlike `basename`. */
export const fileName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

export const nameOf = (value?: Value): string => (value?.type === 'name' ? value.name : '');
export const textOf = (value?: Value): string => (value?.type === 'text' ? value.text : hole(nameOf(value)));

/** The first of these keys in the first dictionary that has one. */
export function entryIn(values: (Value | undefined)[], ...keys: string[]): Value | undefined {
  return values
    .flatMap((value) => (value?.type === 'fields' ? keys.map((key) => value.entries.get(key)) : []))
    .find(Boolean);
}

export function argumentOf(call: CallStep, position: number, keyword: string): Value | undefined {
  return call.keywords.entries.get(keyword) ?? call.args[position];
}

export function excerpt(text: string): string {
  const line = text.slice(0, 400).replaceAll(HOLE, '$').replace(/\s+/g, ' ').trim();
  return clip(line, 80);
}

/** The form of every built-in reason: `Deletes files: rm -rf dist`. */
export function explain(effect: string, step: CommandStep | CallStep): string {
  if (step.kind === 'command') return `${effect}: ${excerpt([step.name, ...step.args].join(' '))}`;
  return `${effect}: ${excerpt(`${step.name}(${step.args.length > 0 ? textOf(step.args[0]) : ''})`)}`;
}
