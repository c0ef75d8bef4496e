import type { ReviewView } from '../../../gate/review/view.ts';
import { counted } from '../../../gate/text/format.ts';
import { oneLine } from '../../../gate/text/reveal.ts';
import { describeOutcome } from '../../../present/describe-review.ts';
import type { Message } from '../post-once.ts';
import { localTime, markup, plain, smallPrint } from '../text.ts';
import { fitSection, headline, type Card, type Overflow } from './card.ts';
import { mentionsOf } from './sections.ts';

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
  const overflows: Overflow[] = [];
  const blocks = describeOutcome(view).flatMap((section) => fitSection(section, 4000, overflows));
  return { text: headline(view), blocks, overflows };
}
