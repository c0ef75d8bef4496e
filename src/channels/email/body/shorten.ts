import type { ReviewView } from '../../../gate/review/view.ts';
import { draftFields } from '../../../present/draft.ts';
import type { Block } from './blocks.ts';
import { bodyHtml } from './html.ts';
import { draftBlock } from './sections.ts';

/** Gmail clips HTML at about 102 KB. This leaves room for the rest of the mail and for its encoding. */
const ROOM = 76_000;
/** The markup of a row is over 100 bytes, so a mail with more is known to be too large before it is drawn. */
const MOST_ROWS = ROOM / 100;

/** Bytes as they travel: quoted-printable spends three on each one outside ASCII. */
function weigh(blocks: Block[]): number {
  const html = bodyHtml(blocks);
  const ascii = html.replace(/[^\0-\x7f]/g, '').length;
  return ascii + 3 * (Buffer.byteLength(html) - ascii);
}

export function fitsInMail(blocks: Block[]): boolean {
  const rows = blocks.reduce((sum, block) => sum + (block.kind === 'fields' ? block.fields.length : 1), 0);
  return rows <= MOST_ROWS && weigh(blocks) <= ROOM;
}

/** The start of the content, enough to know what the review is about. */
export function beginningOf(view: ReviewView): Block {
  let left = 2000;
  const fields = draftBlock(draftFields(view))
    .fields.slice(0, 12)
    .flatMap(({ label, value, isHeading }) => {
      if (left <= 0) return [];
      const start = value.length > left ? `${value.slice(0, left).toWellFormed()} […]` : value;
      left -= value.length;
      return [{ label: label.slice(0, 100).toWellFormed(), value: start, isHeading }];
    });
  return { kind: 'fields', fields };
}
