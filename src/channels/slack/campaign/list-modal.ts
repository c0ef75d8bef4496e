import type { KnownBlock } from '@slack/types';
import type { BatchOffer } from '../../../gate/campaign/approve-shown.ts';
import type { ComparedField } from '../../../gate/campaign/differences.ts';
import type { ReviewView } from '../../../gate/review/view.ts';
import { oneLine } from '../../../gate/text/reveal.ts';
import { describeList, LEFT_OUT } from '../../../present/campaign.ts';
import { VALUE, type SubmittedView } from '../forms/form.ts';
import { heading, line, richText, textBlocks, type Paragraph } from '../rich-text.ts';
import { option, plain } from '../text.ts';
import { awaitsFiles, LEGEND, wholeDraft } from './draft-modal.ts';
import { hasRoomFor, leftOutParagraphs, type QueueModal } from './modal.ts';

const BOX = 'leave-out:';

export interface List {
  /** Adds a draft if all of it fits in the modal. */
  add: (view: ReviewView) => boolean;
  modal(offer: BatchOffer, notice: Paragraph[]): QueueModal;
}

/** `fresh` tells this list's boxes from those of the list before, whose ticks Slack would otherwise keep. */
export function startList(compare: (view: ReviewView) => ComparedField[] | undefined, fresh: string): List {
  const rows: KnownBlock[] = [];
  let count = 0;
  let marked = false;
  let full = false;
  return {
    add(view) {
      if (full || awaitsFiles(view)) return false;
      const compared = compare(view);
      const row: KnownBlock[] = [
        { type: 'divider' },
        ...textBlocks([heading(`${count + 1}. ${oneLine(view.title, 200)}`), ...wholeDraft(view, compared)]),
        {
          type: 'input',
          block_id: `${BOX}${fresh}:${view.id}`,
          label: plain(`Draft ${count + 1}`),
          optional: true,
          element: { type: 'checkboxes', action_id: VALUE, options: [option('Leave this one out', 'out')] },
        },
      ];
      if (!hasRoomFor([...rows, ...row])) {
        full = hasRoomFor(row);
        return false;
      }
      rows.push(...row);
      count++;
      marked ||= compared !== undefined;
      return true;
    },

    modal(offer, notice) {
      const { title, text } = describeList(offer);
      return {
        kind: count > 0 ? 'list' : 'onward',
        title,
        submit: count > 0 ? 'Approve those shown' : 'Review next',
        notice,
        blocks: [
          ...richText([line(text), ...leftOutParagraphs(LEFT_OUT.ofList, offer.leftOut)]),
          ...(marked ? [LEGEND] : []),
          ...rows,
        ],
      };
    },
  };
}

/** The ids of the drafts on a list, by whether the person left them out. */
export function readList({ blocks, state }: SubmittedView): { kept: string[]; out: string[] } {
  const boxes = blocks.flatMap(({ block_id: id }) => (id?.startsWith(BOX) ? id : []));
  const ids = (ticked: boolean): string[] =>
    boxes
      .filter((box) => (state.values[box]?.[VALUE]?.selected_options ?? []).length > 0 === ticked)
      .map((box) => box.split(':').slice(2).join(':'));
  return { kept: ids(false), out: ids(true) };
}
