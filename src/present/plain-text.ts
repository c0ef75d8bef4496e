import { abridgeRuns, type Run } from '../gate/content/feedback/changes.ts';
import type { ReviewView } from '../gate/review/view.ts';
import { oneLine, revealHidden } from '../gate/text/reveal.ts';
import { describeReview } from './describe-review.ts';
import { onOneLine, withHtmlSources } from './draft.ts';
import { factText, type Note, type Section } from './section.ts';

const RUN_MARKS = { same: ['', ''], removed: ['[-', '-]'], added: ['[+', '+]'] } as const;

/** Sets others' words off behind a bar, so that no line of them can pass for the gate's own or for a reply. */
export const fenced = (text: string): string =>
  text
    .split('\n')
    .map((line) => (line === '' ? '|' : `| ${line}`.trimEnd()))
    .join('\n');

export const runText = ({ kind, text }: Run): string => RUN_MARKS[kind].join(text);

/** A note's heading line, such as "c1 · blocker · Ana". */
export const noteHeading = ({ id, label, details }: Note): string =>
  [id, label, ...details].filter(Boolean).join(' · ');

export const noteBody = ({ quote, text }: Note): string => (quote ? `On "${quote}":\n${text}` : text);

function linesOf(section: Section): string[] {
  switch (section.layout) {
    case 'facts':
      return section.facts.map((fact) => factText(fact));
    case 'text':
      return [fenced(section.text)];
    case 'notes':
      return section.notes.flatMap((note) => [
        `* ${noteHeading(note)}`,
        ...(note.text ? [fenced(noteBody(note))] : []),
      ]);
    case 'fields':
      return withHtmlSources(section.fields).flatMap(({ path, label, text }) => [
        ...(path ? [`${label}:`] : []),
        fenced(text),
      ]);
    case 'changes':
      return section.changes.flatMap(({ label, runs }) => [
        `${onOneLine(label)}:`,
        fenced(abridgeRuns(runs, 80).map(runText).join('')),
      ]);
  }
}

/** One section as plain text, for a channel that has no better way to draw its layout. */
export function sectionAsText(section: Section): string {
  return revealHidden([`== ${section.title} ==`, ...linesOf(section)].join('\n'));
}

/** A review's title and every section, as plain text with its hidden characters spelt out. */
export function reviewAsText(view: ReviewView): string {
  return [`Review: ${oneLine(view.title, 300)}`, ...describeReview(view).map(sectionAsText)].join('\n\n');
}
