/** A string matches text that contains it. */
export type Pattern = string | RegExp;

export function matches(text: string, pattern: Pattern | undefined): boolean {
  if (pattern === undefined) return true;
  return typeof pattern === 'string' ? text.includes(pattern) : text.search(pattern) !== -1;
}

/** The things with exactly this label or, when there is none, those whose label matches it. */
export function labelled<Thing extends { label: string }>(things: Thing[], label: Pattern): Thing[] {
  const exact = things.filter((thing) => thing.label === label);
  return exact.length > 0 ? exact : things.filter((thing) => matches(thing.label, label));
}

/** Throws if different labels match, so that a test never presses the wrong button. */
export function pick<Thing extends { label: string }>(
  kind: string,
  things: Thing[],
  label: Pattern,
  nth?: number,
): Thing {
  const found = labelled(things, label);
  if (nth === undefined && new Set(found.map((thing) => thing.label)).size > 1) {
    throw new Error(`More than one ${kind} matches ${describe(label)}: ${describe(labelsOf(found))}.`);
  }
  const thing = found[nth ?? 0];
  if (!thing)
    throw new Error(`No ${kind} matches ${describe(label)}. There are: ${describe(labelsOf(things))}.`);
  return thing;
}

export function labelsOf(things: { label: string }[]): string[] {
  return things.map((thing) => thing.label);
}

export function describe(wanted: unknown): string {
  return JSON.stringify(wanted, (_key, value: unknown) => (value instanceof RegExp ? String(value) : value));
}
