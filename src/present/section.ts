import type { FieldChange } from '../gate/content/feedback/changes.ts';
import type { Field } from '../gate/content/feedback/fields.ts';
import type { Person } from '../gate/review/person.ts';
import { listOf } from '../gate/text/format.ts';
import { oneLine } from '../gate/text/reveal.ts';

export type Tone = 'plain' | 'good' | 'warning' | 'bad';

/** A short statement on one line. Its `people` or `time` completes it, as in "Decide by" and a time. */
export interface Fact {
  text: string;
  /** An emoji, for channels that have no colours. */
  mark?: string;
  /** Epoch milliseconds, so that a channel can show it in the reader's time zone. */
  time?: number;
  /** With `anyOf`, not all of them are needed. A channel may mention those who have an account on it. */
  people?: Person[];
  anyOf?: boolean;
}

/** One entry of a list, such as a finding, a comment or an attachment. */
export interface Note {
  /** A comment's id, by which replies and forms settle it. */
  id?: string;
  label: string;
  text: string;
  /** The words of the draft that it is about. */
  quote?: string | undefined;
  /** Small print, such as the author. */
  details: string[];
  tone: Tone;
  /** An emoji, for channels that have no colours. */
  mark: string;
  /** An index into `view.attachments`, when there is a file to open. */
  attachment?: number;
  /** Where the label leads. `text` spells it out, for a channel that cannot draw a link. */
  url?: string;
}

/** One value of the draft. */
export interface DraftField extends Pick<
  Field,
  'name' | 'groups' | 'kind' | 'multiline' | 'locked' | 'help' | 'format'
> {
  /** The id of its input in the form, if it has one. */
  id: string;
  /** A JSON Pointer. It is empty when the draft is a string. */
  path: string;
  /** The names of its groups, its own name, and its `note`. With `text` it identifies the value exactly. */
  label: string;
  /** What `text` alone would leave in doubt, such as that "500" is text. */
  note?: string | undefined;
  /** For an HTML body, its words and link targets. A list has one item a line. */
  text: string;

  /** An HTML body as it is written. Show it too, since it is what will be sent. */
  html?: { id: string; source: string };
}

/** One part of what a review says. A channel draws each `layout` in its own way, and leaves no section out. */
export type Section = { id: string; title: string } & (
  | { layout: 'facts'; facts: Fact[] }
  | { layout: 'text'; text: string }
  | { layout: 'notes'; notes: Note[] }
  | { layout: 'fields'; fields: DraftField[] }
  | { layout: 'changes'; changes: FieldChange[] }
);

export const namesOf = (people: { name: string }[], anyOf = false): string =>
  listOf(
    [...new Set(people.map(({ name }) => oneLine(name, 80)))],
    12,
    anyOf ? 'disjunction' : 'conjunction',
  );

export const utc = (time: number): string =>
  `${new Date(time).toISOString().slice(0, 16).replace('T', ' ')} UTC`;

/** A fact as a whole phrase. */
export function factText({ text, people, anyOf, time }: Fact, formatTime = utc): string {
  return [text, people && namesOf(people, anyOf), time !== undefined && formatTime(time)]
    .filter(Boolean)
    .join(' ');
}
