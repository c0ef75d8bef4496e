// Written from the manual and not imported, so that the checker cannot share a mistake with the gate.
import { createHash } from 'node:crypto';
import type { Draft, Edit } from './record.ts';

function canonical(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(canonical).join(',')}]`;
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  const members = Object.entries(value)
    .filter(([, member]) => member !== undefined)
    .sort(([a], [b]) => (a < b ? -1 : 1));
  return `{${members.map(([key, member]) => `${JSON.stringify(key)}:${canonical(member)}`).join(',')}}`;
}

/** SHA-256 of the RFC 8785 form. */
export function digest(value: unknown): string {
  return createHash('sha256').update(canonical(value)).digest('hex');
}

export function same(a: unknown, b: unknown): boolean {
  return canonical(a) === canonical(b);
}

/** Nothing if an edit does not fit. Reviewers here change only the body, so an edit elsewhere never does. */
export function withEdits(draft: Draft, edits: Edit[]): Draft | undefined {
  let body = '';
  let read = 0;
  for (const { op, path, at = 0, was, now } of edits.toSorted((a, b) => (a.at ?? 0) - (b.at ?? 0))) {
    if (path !== '/body' || typeof was !== 'string' || typeof now !== 'string' || at < read) return undefined;
    if (op === 'set' ? was !== draft.body : !draft.body.startsWith(was, at)) return undefined;
    body += draft.body.slice(read, at) + now;
    read = at + was.length;
  }
  return { ...draft, body: body + draft.body.slice(read) };
}
