import type { KnownBlock } from '@slack/types';
import type { FixOffer } from '../../../gate/campaign/fix-once.ts';
import { oneLine } from '../../../gate/text/reveal.ts';
import {
  describeFix,
  draftCount,
  fixChoices,
  fixPlaces,
  placeCaption,
  type FixChoice,
} from '../../../present/campaign.ts';
import { changeParagraph } from '../card/sections.ts';
import { VALUE, type SubmittedView } from '../forms/form.ts';
import { heading, line, textBlocks, type Paragraph } from '../rich-text.ts';
import { button, option, plain } from '../text.ts';
import { hasRoomFor, remark, type QueueModal } from './modal.ts';
import { QUEUE_ACTIONS } from './queue-state.ts';

const BOX = 'decline:';

const previews = (choice: FixChoice): Paragraph[] =>
  fixPlaces(choice).flatMap((place) => [remark(placeCaption(place)), ...place.changes.map(changeParagraph)]);

type Changes = Pick<FixOffer, 'replacements' | 'drafts'>;

/** `fresh` tells this offer's boxes from those of the one before, whose ticks Slack would otherwise keep. */
function changeBlocks(offer: Changes, fresh = ''): KnownBlock[] {
  const choices = fixChoices(offer);
  const box = ({ index, was, now }: FixChoice, at: number): KnownBlock => ({
    type: 'input',
    block_id: `${BOX}${fresh}:${index}`,
    label: plain(`Change ${at + 1}: ${oneLine(was, 60)} → ${oneLine(now, 60)}`),
    optional: true,
    element: { type: 'checkboxes', action_id: VALUE, options: [option('Leave this change out', 'out')] },
  });
  return choices.flatMap((choice, at) => [
    ...(choices.length > 1 ? [box(choice, at)] : []),
    ...textBlocks(previews(choice)),
  ]);
}

export const fitsFixModal = (offer: Changes): boolean => hasRoomFor(changeBlocks(offer));

/** The indexes of the replacements that the person left out. */
export function readDeclined({ state }: SubmittedView): number[] {
  return Object.entries(state.values).flatMap(([block, inputs]) =>
    block.startsWith(BOX) && inputs?.[VALUE]?.selected_options?.length ? Number(block.split(':').at(-1)) : [],
  );
}

export function fixModal(offer: FixOffer, notice: Paragraph[]): QueueModal {
  const { drafts } = offer;
  const { title, text } = describeFix(offer);
  return {
    kind: 'fix',
    title: 'Fix it in the others?',
    submit: `Fix ${draftCount(drafts.length)}`,
    notice,
    blocks: [
      ...textBlocks([heading(title), line(text)]),
      { type: 'actions', elements: [button('No, go on', QUEUE_ACTIONS.skip, 'fix')] },
      ...changeBlocks(offer, offer.token),
    ],
  };
}
