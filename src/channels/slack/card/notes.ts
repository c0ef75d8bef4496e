import type { ReviewView } from '../../../gate/review/view.ts';
import { counted } from '../../../gate/text/format.ts';
import { oneLine } from '../../../gate/text/reveal.ts';
import type { Message } from '../post-once.ts';
import { heading, line, richText, span } from '../rich-text.ts';
import { localTime, markup, plain, smallPrint } from '../text.ts';
import { createLayout, type Card } from './card.ts';
import { mentionsOf, outcomeOf } from './standing.ts';
import { changePassages, headed } from './topics.ts';

export function reminderOf({ awaited, deadline, title, quorum, approvals }: ReviewView): Message {
  const mentions = mentionsOf(awaited, 100);
  const missing = quorum - approvals.length;
  const need = quorum > 1 ? counted(missing, 'more approval') : 'a decision';
  const words = `🔔 ${mentions ? `${mentions}, this` : 'This'} still needs ${need}.`;
  const until = deadline === null ? '' : ` It expires ${localTime(deadline)}.`;
  return {
    text: `Still waiting for review: ${oneLine(title, 200)}`,
    blocks: [{ type: 'section', text: markup(words + until) }, smallPrint(plain(title, 200))],
  };
}

/** Tells those who signed off earlier how it ended, and what a later stage changed. */
export function laterOutcomeOf(view: ReviewView): Card {
  const { overflows: sequels, fit } = createLayout();
  const changes = view.passedOn === undefined ? [] : changePassages(view.passedOn, view.content);
  const blocks = [
    ...richText([heading(outcomeOf(view))]),
    ...fit('Reason', view.reason ? [line(span('Reason: ', 'label'), view.reason)] : [], 2000),
    ...fit('Changed after your sign-off', headed('Changed after your sign-off', changes), 5000),
  ];
  return { text: `${outcomeOf(view)} ${oneLine(view.title, 200)}`, blocks, overflows: sequels };
}
