import type { FixOffer } from '../../../gate/campaign/fix-once.ts';
import { changePassage } from '../card/topics.ts';
import { heading, line, span, type Passage } from '../rich-text.ts';
import { button, listOf, oneLine } from '../text.ts';
import { draftsIn, textBlocks, type Screen } from './modal.ts';
import { QUEUE_ACTIONS } from './queue-state.ts';

/** Every change, with the drafts that get the very same one named together. */
function previews({ drafts }: FixOffer): Passage[] {
  const groups = new Map<string, { titles: string[]; passages: Passage[] }>();
  for (const { view, changes } of drafts) {
    const passages = changes.map(changePassage);
    const key = JSON.stringify(passages);
    const group = groups.get(key) ?? { titles: [], passages };
    group.titles.push(oneLine(view.title, 60));
    groups.set(key, group);
  }
  return [...groups.values()].flatMap(({ titles, passages }) => [
    line(span(`${draftsIn(titles.length)}: `, 'label'), listOf(titles, 3)),
    ...passages,
  ]);
}

export function fixScreen(offer: FixOffer, news: Passage[]): Screen {
  const { drafts, more } = offer;
  const rest = more > 0 ? ` ${more} more will follow.` : '';
  return {
    kind: 'fix',
    title: 'Fix it in the others?',
    submit: `Fix ${draftsIn(drafts.length)}`,
    news,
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
