import type { Action, Step } from './step.ts';

export interface Reading {
  report(step: Step): void;
  unreadable(why: string): void;
  /** Reads code that this code would run. */
  follow(action: Action, input?: string): void;
  /** Reads a command that is already split into words. */
  run(words: string[], input?: string): void;
  /** Counts text against the action's work limit, and throws a RangeError past it. */
  spend(text: string): string;
  /** What the action has written so far, by path, in case it goes on to run it. */
  files: Map<string, string>;
}

export type Reader = (text: string, reading: Reading, input?: string) => void;

export interface Variables<T> {
  get(name: string): T | undefined;
  set(name: string, value: T | undefined): void;
  /** Reads code that may or may not run. `merge` gives the value afterwards of each variable that it set. */
  branch(read: () => void): void;
}

export function createVariables<T>(
  merge: (before: T | undefined, after: T | undefined) => T | undefined,
): Variables<T> {
  const values = new Map<string, T | undefined>();
  let replaced = new Map<string, T | undefined>();

  function set(name: string, value: T | undefined): void {
    if (!replaced.has(name)) replaced.set(name, values.get(name));
    values.set(name, value);
  }

  function branch(read: () => void): void {
    const outer = replaced;
    const inner = (replaced = new Map());
    read();
    replaced = outer;
    for (const [name, before] of inner) {
      if (!outer.has(name)) outer.set(name, before);
      values.set(name, merge(before, values.get(name)));
    }
  }

  return { get: (name) => values.get(name), set, branch };
}
