import type { FixOffer } from '../../../gate/campaign/fix-once.ts';
import { listOf } from '../../../gate/text/format.ts';
import { oneLine } from '../../../gate/text/reveal.ts';
import { changeParagraph } from '../card/sections.ts';
import { heading, line, span, type Paragraph } from '../rich-text.ts';
import { button } from '../text.ts';
import { draftsIn, textBlocks, type QueueModal } from './modal.ts';
import { QUEUE_ACTIONS } from './queue-state.ts';

/** Every change, with the drafts that get the very same one named together. */
function previews({ drafts }: FixOffer): Paragraph[] {
  const groups = new Map<string, { titles: string[]; passages: Paragraph[] }>();
  for (const { view, changes } of drafts) {
    const paragraphs = changes.map(changeParagraph);
    const key = JSON.stringify(paragraphs);
    const group = groups.get(key) ?? { titles: [], passages: paragraphs };
    group.titles.push(oneLine(view.title, 60));
    groups.set(key, group);
  }
  return [...groups.values()].flatMap(({ titles, passages }) => [
    line(span(`${draftsIn(titles.length)}: `, 'label'), listOf(titles, 3)),
    ...passages,
  ]);
}

export function fixModal(offer: FixOffer, notice: Paragraph[]): QueueModal {
  const { drafts, more } = offer;
  const rest = more > 0 ? ` ${more} more will follow.` : '';
  return {
    kind: 'fix',
    title: 'Fix it in the others?',
    submit: `Fix ${draftsIn(drafts.length)}`,
    notice,
    blocks: [
      ...textBlocks([
        heading(`The same words are in ${draftsIn(drafts.length + more)} that you have yet to review.`),
        line(`The changes below are saved as your edits, and approve nothing.${rest}`),
      ]),
      { type: 'actions', elements: [button('No, go on', QUEUE_ACTIONS.skip, 'fix')] },
      ...textBlocks(previews(offer)),
    ],
  };
}
