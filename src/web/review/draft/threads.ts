import { byPath } from '../../../gate/content/by-path.ts';
import { textWithout, type FieldChange, type Run } from '../../../gate/content/feedback/changes.ts';
import type { ReviewView } from '../../../gate/review/view.ts';
import { revealHidden } from '../../../gate/text/reveal.ts';
import type { DraftField, Note, Section } from '../../../present/section.ts';
import { markup, type Child } from '../../markup/markup.ts';
import { changedText } from '../changes.ts';
import { offsetOnPage } from '../quotes.ts';

/** A text that changed in more lines than this has its changes in one box, below it. */
const MAX_CHANGED_LINES = 4;
/** The whole line stands just above its change, so little of it is repeated. */
const LINE_CONTEXT = 30;

/** A comment or a change, drawn beside the field that it is about. */
export interface Thread {
  field: DraftField;
  /** Its words, in `revealHidden(field.text)`. It follows their line, or else the whole field. */
  words?: { at: number; length: number } | undefined;
  body: Child;
}

export function wordsIn({ text }: DraftField, quote = '', near?: number): Thread['words'] {
  const at = offsetOnPage(text, quote, near);
  return at === undefined ? undefined : { at, length: revealHidden(quote).length };
}

export function threadHtml({ field, words, body }: Thread): Child {
  return markup`<div class="thread${Boolean(words?.length) && ' marked'}" data-about="${field.id}">${body}</div>`;
}

/** Takes what is about one field of the draft out of the sections, to go beside that field. */
export function takeThreads(
  view: ReviewView,
  sections: Section[],
  drawNote: (note: Note) => Child,
): { threads: Thread[]; rest: Section[] } {
  const fields = sections.flatMap((section) => (section.layout === 'fields' ? section.fields : []));
  const fieldsAt = byPath(fields, ({ path }) => path);
  const fieldAt = (path: string | undefined): DraftField | undefined =>
    path === undefined ? path : fieldsAt(path)[0];
  const changes = sections.flatMap((section) => (section.layout === 'changes' ? section.changes : []));
  const threads: Thread[] = [];

  function takeNote(note: Note): boolean {
    const { anchor, settled } = view.comments.find(({ id }) => id === note.id) ?? {};
    const field = settled ? undefined : fieldAt(anchor?.path);
    if (field) {
      const body = markup`<ul class="rows">${drawNote(note)}</ul>`;
      const words = wordsIn(field, anchor?.quote, anchor?.at) ?? lineThatHeld(anchor?.quote, field, changes);
      threads.push({ field, words, body });
    }
    return field !== undefined;
  }

  function takeChange(title: string, change: FieldChange): boolean {
    const field = fieldAt(change.path);
    if (field) threads.push(...changeThreads(field, title, change.runs));
    return field !== undefined;
  }

  const rest = sections.flatMap((section): Section[] => {
    if (section.layout === 'notes') {
      const notes = section.notes.filter((note) => !takeNote(note));
      return notes.length > 0 ? [{ ...section, notes }] : [];
    }
    if (section.layout !== 'changes') return [section];
    const left = section.changes.filter((change) => !takeChange(section.title, change));
    return left.length > 0 ? [{ ...section, changes: left }] : [];
  });
  return { threads, rest };
}

function changeThreads(field: DraftField, title: string, runs: Run[]): Thread[] {
  const box = (shown: Run[], context?: number): Child =>
    markup`<div class="change"><div class="soft">${title}</div>${changedText(shown, context)}</div>`;
  const lines = changedLines(field, runs);
  return lines.length > 0 && lines.length <= MAX_CHANGED_LINES
    ? lines.map(({ line, words }) => ({ field, words, body: box(line, LINE_CONTEXT) }))
    : [{ field, body: box(runs) }];
}

/** Where words stood that have since been changed, so that a comment on them follows what replaced them. */
function lineThatHeld(quote: string | undefined, field: DraftField, changes: FieldChange[]): Thread['words'] {
  if (!quote) return undefined;
  return changes
    .flatMap(({ path, runs }) => (path === field.path ? changedLines(field, runs) : []))
    .find(({ line }) => textWithout('added', line).includes(quote))?.words;
}

/** Each changed line, and where it ends in the field. There are none if the runs lead to another text than the field's. */
function changedLines(field: DraftField, runs: Run[]): { line: Run[]; words: Thread['words'] }[] {
  if (textWithout('removed', runs) !== field.text) return [];
  let at = 0;
  return linesOf(runs).flatMap((line) => {
    at += revealHidden(textWithout('removed', line)).length;
    const words = { at: Math.max(0, at - 1), length: 0 };
    return line.some(({ kind }) => kind !== 'same') ? [{ line, words }] : [];
  });
}

/** The end of a line, the whole lines after it, and the start of the next. */
function aroundWholeLines(text: string): string[] {
  const [first, last] = [text.indexOf('\n') + 1, text.lastIndexOf('\n') + 1];
  return [text.slice(0, first), text.slice(first, last), text.slice(last)].filter(Boolean);
}

/** Cuts runs into changed lines, and the stretches of unchanged lines between them. */
function linesOf(runs: Run[]): Run[][] {
  const lines: Run[][] = [[]];
  for (const run of runs) {
    for (const text of run.kind === 'same' ? aroundWholeLines(run.text) : [run.text]) {
      lines.at(-1)!.push({ ...run, text });
      if (run.kind === 'same' && text.endsWith('\n')) lines.push([]);
    }
  }
  return lines;
}
