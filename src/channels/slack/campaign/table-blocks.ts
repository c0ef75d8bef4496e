import type { KnownBlock } from '@slack/types';
import { draftName } from '../../../gate/campaign/peer-findings.ts';
import type { DraftTable, TableRow } from '../../../present/campaign-table.ts';
import { TABLE } from '../../../present/campaign.ts';
import { heading, line, paragraph, span, textBlocks, type Paragraph, type Span } from '../rich-text.ts';
import { option, plain } from '../text.ts';
import { leaveOutMenu } from './leave-out.ts';
import { remark } from './modal.ts';
import { QUEUE_ACTIONS } from './queue-state.ts';

const place = (column: number): Span => span(`[${column + 1}]`, 'code');

function partParagraphs({ label, role, pieces }: DraftTable['parts'][number]): Paragraph[] {
  const look = role === 'aside' ? 'aside' : undefined;
  const words = pieces.map((piece) => (typeof piece === 'string' ? span(piece, look) : place(piece)));
  return words.some(({ text }) => text.includes('\n'))
    ? [heading(label), paragraph('quote', ...words)]
    : [line(span(`${label}: `, 'label'), ...words)];
}

/** A modal has no tables, so each cell follows the number of its place. A line break in one must not start a row. */
function rowParagraph({ cells }: TableRow, number: number): Paragraph {
  const words = cells.flatMap(({ text, odd }, column) => [
    span(' '),
    place(column),
    span(' '),
    text.trim() === ''
      ? span('empty', 'aside')
      : span(text.replace(/\r?\n/g, '↵'), odd ? 'label' : undefined),
  ]);
  return line(span(`${number}.${cells.some(({ odd }) => odd) ? ' ⚠️' : ''}`, 'label'), ...words);
}

/** The template once, and a line of each draft's own words. The drafts are numbered from `first`. */
export function tableBlocks({ parts, rows }: DraftTable, first: number, fresh: string): KnownBlock[] {
  const views = rows.map(({ view }) => view);
  const options = views.map((view, at) =>
    option(`${first + at}. ${draftName(view)}`, `${view.delivery}:${view.id}`),
  );
  const placeholder = plain('Open one whole');
  return [
    ...textBlocks([heading(TABLE.title(rows.length)), remark(TABLE.text), ...parts.flatMap(partParagraphs)]),
    ...textBlocks(rows.map((row, at) => rowParagraph(row, first + at))),
    leaveOutMenu(views, first, fresh),
    {
      type: 'actions',
      elements: [{ type: 'static_select', action_id: QUEUE_ACTIONS.open, placeholder, options }],
    },
  ];
}
