import type { FixOffer } from '../../../gate/campaign/fix-once.ts';
import { listOf } from '../../../gate/text/format.ts';
import { oneLine } from '../../../gate/text/reveal.ts';
import { describeFix, draftCount } from '../../../present/campaign.ts';
import { changeParagraph } from '../card/sections.ts';
import { heading, line, span, textBlocks, type Paragraph } from '../rich-text.ts';
import { button } from '../text.ts';
import { hasRoomFor, type QueueModal } from './modal.ts';
import { QUEUE_ACTIONS } from './queue-state.ts';

/** Every change, with the drafts that get the very same one named together. */
function previews(drafts: FixOffer['drafts']): Paragraph[] {
  const groups = new Map<string, { titles: string[]; paragraphs: Paragraph[] }>();
  for (const { view, changes } of drafts) {
    const paragraphs = changes.map(changeParagraph);
    const key = JSON.stringify(paragraphs);
    const group = groups.get(key) ?? { titles: [], paragraphs };
    group.titles.push(oneLine(view.title, 60));
    groups.set(key, group);
  }
  return [...groups.values()].flatMap(({ titles, paragraphs }) => [
    line(span(`${draftCount(titles.length)}: `, 'label'), listOf(titles, 3)),
    ...paragraphs,
  ]);
}

export const fitsFixModal = (drafts: FixOffer['drafts']): boolean => hasRoomFor(textBlocks(previews(drafts)));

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
      ...textBlocks(previews(drafts)),
    ],
  };
}
