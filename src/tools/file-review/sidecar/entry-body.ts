import { VERBATIM, type Piece } from './lines.ts';
import type { Complaints } from './problem.ts';

export interface Body {
  quote: string;
  feedback: string;
  before?: string;
  after?: string;
}

type Side = 'before' | 'after';

const SIDE = /^\s*(?:[-+*•–—−]\s*)?[*_]{0,2}(before|after)[*_]{0,2}\s*:(?:\*\*|__)?(.*)$/is;
const SIGN = { before: /^-(?: |$)/, after: /^\+(?: |$)/ };
const INDENT = /^(?: {2}|\t)/;
const AMBIGUOUS = 'This line could be a remark or part of the edit.';

const indentAdvice = (side: Side): string => `To make it part of "${side}", indent it by two spaces.`;

/** The indent of a "- before:" or "+ after:" line. `undefined` for any other line. */
export const sideMargin = (text: string): string | undefined =>
  SIDE.test(text) ? text.slice(0, text.search(/\S/)) : undefined;

const past = (margin: string, text: string): string =>
  text.startsWith(margin) ? text.slice(margin.length) : text.trimStart();

/** Whether a line is indented under a side of an edit that has this margin. */
export const isIndented = (text: string, margin: string): boolean => INDENT.test(past(margin, text));

/** Sorts the lines under a heading into the quote, the two sides of an edit, and the feedback. */
export function readBody(pieces: Piece[], isEdit: boolean, { problems, warnings }: Complaints): Body {
  const quote: string[] = [];
  const feedback: string[] = [];
  const sides: Partial<Record<Side, string[]>> = {};
  let side: Side | undefined;
  let margin = '';
  let blanks = 0;

  for (const piece of pieces) {
    const { line, text } = piece;
    const value = side && sides[side];
    if (piece.type === 'fence') {
      if (value?.length === 0) value.push(piece.inside);
      else feedback.push(piece.info === VERBATIM ? piece.inside : text);
      side = undefined;
      continue;
    }
    if (!text.trim()) {
      blanks++;
      feedback.push('');
      continue;
    }
    const [, name, first = ''] = SIDE.exec(text) ?? [];
    const named = name?.toLowerCase() as Side | undefined;
    if (named && isEdit) {
      if (sides[named] && (named !== side || blanks > 0 || !SIGN[named].test(text.trimStart()))) {
        problems.push({
          line,
          message: `This EDIT already has its "${named}". Give each edit its own heading.`,
        });
      } else (sides[named] ??= []).push(...(first.trim() ? [first.trim()] : []));
      side = named;
      margin = sideMargin(text) ?? '';
    } else if (side && value && blanks > 0 && SIGN[side].test(past(margin, text))) {
      problems.push({ line, message: `${AMBIGUOUS} ${indentAdvice(side)}` });
    } else if (side && value && (isIndented(text, margin) || SIGN[side].test(past(margin, text)))) {
      const gap = value.length > 0 ? '\n'.repeat(blanks) : '';
      value.push(
        gap +
          past(margin, text)
            .replace(isIndented(text, margin) ? INDENT : SIGN[side], '')
            .trimEnd(),
      );
    } else if (/^\s*>/.test(text)) {
      quote.push(text.replace(/^\s*> ?/, '').replaceAll('\\<!--', '<!--'));
      side = undefined;
    } else {
      if (side && (blanks === 0 || value?.length === 0)) {
        const advice = indentAdvice(side);
        if ((side === 'before' && !sides.after) || (value?.length === 0 && blanks === 0)) {
          problems.push({ line, message: `${AMBIGUOUS} ${advice}` });
        } else warnings.push({ line, message: `This line is read as a remark on the edit. ${advice}` });
      }
      if (named === 'after' && /^\s*\+/.test(text)) {
        warnings.push({ line, message: 'This is read as a remark. Only an EDIT changes the file.' });
      }
      feedback.push(text.trimEnd());
      side = undefined;
    }
    blanks = 0;
  }
  return {
    quote: quote.join('\n').trim(),
    feedback: feedback.join('\n').trim(),
    ...(sides.before && { before: sides.before.join('\n') }),
    ...(sides.after && { after: sides.after.join('\n') }),
  };
}
