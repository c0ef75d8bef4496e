import { textWithout, type FieldChange, type Run } from '../../../gate/content/feedback/changes.ts';
import type { ReviewView } from '../../../gate/review/view.ts';
import { revealHidden } from '../../../gate/text/reveal.ts';
import type { DraftField, Note, Section } from '../../../present/section.ts';
import { markup, type Child } from '../../markup/markup.ts';
import { changedText } from '../changes.ts';
import { offsetOnPage } from '../quotes.ts';

/** A text that changed in more lines than this has its changes in one box, below it. */
const MAX_CHANGED_LINES = 4;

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

export function threadHtml({ field, body }: Thread): Child {
  return markup`<div class="thread" data-about="${field.id}">${body}</div>`;
}

/** Takes what is about one field of the draft out of the sections, to go beside that field. */
export function takeThreads(
  view: ReviewView,
  sections: Section[],
  drawNote: (note: Note) => Child,
): { threads: Thread[]; rest: Section[] } {
  const fields = sections.flatMap((section) => (section.layout === 'fields' ? section.fields : []));
  const fieldAt = (path: string | undefined): DraftField | undefined =>
    fields.find((one) => one.path === path);
  const threads: Thread[] = [];

  function takeNote(note: Note): boolean {
    const { anchor, settled } = view.comments.find(({ id }) => id === note.id) ?? {};
    const field = settled ? undefined : fieldAt(anchor?.path);
    if (field) {
      const body = markup`<ul class="rows">${drawNote(note)}</ul>`;
      threads.push({ field, words: wordsIn(field, anchor?.quote, anchor?.at), body });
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
    const changes = section.changes.filter((change) => !takeChange(section.title, change));
    return changes.length > 0 ? [{ ...section, changes }] : [];
  });
  return { threads, rest };
}

function changeThreads(field: DraftField, title: string, runs: Run[]): Thread[] {
  const box = (shown: Run[]): Child =>
    markup`<div class="change"><div class="soft">${title}</div>${changedText(shown)}</div>`;
  let at = 0;
  const threads = linesOf(runs).flatMap((line): Thread[] => {
    at += revealHidden(textWithout('removed', line)).length;
    const words = { at: Math.max(0, at - 1), length: 0 };
    return line.some(({ kind }) => kind !== 'same') ? [{ field, words, body: box(line) }] : [];
  });
  const fits = threads.length <= MAX_CHANGED_LINES && textWithout('removed', runs) === field.text;
  return fits ? threads : [{ field, body: box(runs) }];
}

/** Cuts runs after each line break that did not change. */
function linesOf(runs: Run[]): Run[][] {
  const lines: Run[][] = [[]];
  for (const run of runs) {
    for (const text of run.kind === 'same' ? run.text.split(/(?<=\n)/) : [run.text]) {
      lines.at(-1)!.push({ ...run, text });
      if (run.kind === 'same' && text.endsWith('\n')) lines.push([]);
    }
  }
  return lines;
}
