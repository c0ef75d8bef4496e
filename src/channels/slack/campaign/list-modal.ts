import type { KnownBlock } from '@slack/types';
import type { BatchOffer } from '../../../gate/campaign/approve-shown.ts';
import type { ComparedField } from '../../../gate/campaign/differences.ts';
import type { LeftOut } from '../../../gate/campaign/shown-versions.ts';
import type { ReviewView } from '../../../gate/review/view.ts';
import { oneLine } from '../../../gate/text/reveal.ts';
import { layOutList, pickForList } from '../../../present/campaign-table.ts';
import { describeList, heldBack, LEFT_OUT } from '../../../present/campaign.ts';
import { heading, line, richText, textBlocks, type Paragraph } from '../rich-text.ts';
import { option, plain } from '../text.ts';
import { awaitsFiles, fitsQueueModal, LEGEND, wholeDraft } from './draft-modal.ts';
import { leaveOutBox, MAX_OPTIONS } from './leave-out.ts';
import { hasRoomFor, leftOutParagraphs, type QueueModal } from './modal.ts';
import { QUEUE_ACTIONS } from './queue-state.ts';
import { tableBlocks } from './table-blocks.ts';

type Compare = (view: ReviewView) => ComparedField[] | undefined;

/** The drafts that fit no template, whole, and then the tables. They are numbered through. */
function draftBlocks(views: ReviewView[], compare: Compare, fresh: string): KnownBlock[] {
  const { whole, tables } = layOutList(views);
  const compared = whole.map(compare);
  const blocks: KnownBlock[] = whole.flatMap((view, at) => [
    { type: 'divider' },
    ...textBlocks([heading(`${at + 1}. ${oneLine(view.title, 200)}`), ...wholeDraft(view, compared[at])]),
    leaveOutBox(view, at + 1, fresh),
  ]);
  let first = whole.length + 1;
  for (const table of tables) {
    blocks.push({ type: 'divider' }, ...tableBlocks(table, first, fresh));
    first += table.rows.length;
  }
  return compared.some(Boolean) ? [LEGEND, ...blocks] : blocks;
}

/** The first of these drafts that one modal has room for. */
export function pickForModal(views: ReviewView[], compare: Compare): ReviewView[] {
  const fits = (some: ReviewView[]): boolean => hasRoomFor(draftBlocks(some, compare, ''));
  const ready = views.filter((view) => !awaitsFiles(view) && fitsQueueModal(view));
  let picked = pickForList(ready.slice(0, MAX_OPTIONS));
  while (picked.length > 1 && !fits(picked)) picked = picked.slice(0, Math.floor(picked.length * 0.7));
  return picked;
}

function putBackMenu(leftOut: LeftOut[], fresh: string): KnownBlock[] {
  const aside = leftOut.filter(({ setAside }) => setAside).slice(0, MAX_OPTIONS);
  if (aside.length === 0) return [];
  const options = aside.map(({ id, title }) => option(title, id));
  const placeholder = plain('Put a draft back on the list');
  const menu = { type: 'static_select', action_id: QUEUE_ACTIONS.putBack, placeholder, options } as const;
  return [{ type: 'actions', block_id: `put-back:${fresh}`, elements: [menu] }];
}

export function listModal(offer: BatchOffer, notice: Paragraph[], compare: Compare): QueueModal {
  const { drafts, leftOut, token } = offer;
  const { title, text } = describeList(offer);
  // Slack keeps what an input holds for as long as its id stays, so each list has ids of its own.
  const fresh = token.slice(0, 12);
  return {
    kind: drafts.length > 0 ? 'list' : 'onward',
    title,
    submit: drafts.length > 0 ? 'Approve those shown' : 'Review next',
    notice,
    blocks: [
      ...richText([line([text, drafts.length > 0 && heldBack(offer)].filter(Boolean).join(' '))]),
      ...draftBlocks(drafts, compare, fresh),
      ...(leftOut.length > 0 ? [{ type: 'divider' } as const] : []),
      ...richText(leftOutParagraphs(LEFT_OUT.ofList, leftOut)),
      ...putBackMenu(leftOut, fresh),
    ],
  };
}
