import { VERBATIM, type Piece, type Remark } from './lines.ts';

export interface Body {
  quote: string;
  feedback: string;
  before?: string;
  after?: string;
}

type Side = 'before' | 'after';

const SIDE = /^\s*(?:[-+*•–—−]\s*)?[*_]{0,2}(before|after)[*_]{0,2}\s*:(?:\*\*|__)?(.*)$/is;
const CONTINUATION = { before: /^(?:-(?: |$)| {2}|\t)/, after: /^(?:\+(?: |$)| {2}|\t)/ };

/** Sorts the lines under a heading into the quote, the two sides of an edit, and the feedback. */
export function readBody(pieces: Piece[], isEdit: boolean, problems: Remark[], warnings: Remark[]): Body {
  const quote: string[] = [];
  const feedback: string[] = [];
  const sides: Partial<Record<Side, string[]>> = {};
  let side: Side | undefined;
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
      if (sides[named] && named !== side) {
        problems.push({
          line,
          message: `This EDIT already has its "${named}". Give each edit its own heading.`,
        });
      } else (sides[named] ??= []).push(...(first.trim() ? [first.trim()] : []));
      side = named;
    } else if (side && value && CONTINUATION[side].test(text)) {
      const gap = value.length > 0 ? '\n'.repeat(blanks) : '';
      value.push(gap + text.replace(CONTINUATION[side], '').trimEnd());
    } else if (/^\s*>/.test(text)) {
      quote.push(text.replace(/^\s*> ?/, '').replaceAll('\\<!--', '<!--'));
      side = undefined;
    } else {
      if (side && (blanks === 0 || value?.length === 0)) {
        const advice = `To make it part of "${side}", indent it by two spaces.`;
        if ((side === 'before' && !sides.after) || (value?.length === 0 && blanks === 0)) {
          problems.push({ line, message: `This line could be a remark or part of the edit. ${advice}` });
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
