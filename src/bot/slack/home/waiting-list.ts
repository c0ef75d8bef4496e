import type { KnownBlock } from '@slack/types';
import { draftsIn } from '../../../channels/slack/campaign/modal.ts';
import { QUEUE_ACTIONS, writeQueueState } from '../../../channels/slack/campaign/queue-state.ts';
import { queueButtons, soonestDeadline } from '../../../channels/slack/campaign/summary-card.ts';
import { isUserId } from '../../../channels/slack/people.ts';
import type { Message } from '../../../channels/slack/post-once.ts';
import { button, markup, plain, smallPrint } from '../../../channels/slack/text.ts';
import { writeVersionRef } from '../../../channels/slack/version-ref.ts';
import { campaignOf, groupByCampaign, type ReviewGroup } from '../../../gate/campaign/campaign.ts';
import type { ReviewView } from '../../../gate/review/view.ts';
import { oneLine } from '../../../gate/text/reveal.ts';

function whereFrom({ address, requestedBy, owner }: ReviewView): string {
  const asker = requestedBy && !isUserId(requestedBy) ? requestedBy : owner;
  const place = isUserId(address) ? 'Sent to you' : address.startsWith('#') && `In ${address}`;
  return [asker && `Asked by ${oneLine(asker, 60)}`, place].filter(Boolean).join(' · ');
}

function row(group: ReviewGroup, store: string): KnownBlock[] {
  const [first] = group;
  const campaign = campaignOf(first);
  const from = whereFrom(first);
  const details = smallPrint(markup(`🕒 ${soonestDeadline(group)}`), ...(from ? [plain(from, 160)] : []));
  if (campaign) {
    const text = plain(`Campaign: ${oneLine(campaign.name, 100)} · ${draftsIn(group.length)}`, 200);
    return [
      { type: 'divider' },
      { type: 'section', text },
      details,
      queueButtons({ store, campaign }, group.length > 1),
    ];
  }
  const accessory = button(
    'Review',
    QUEUE_ACTIONS.next,
    writeQueueState({ store, ticket: writeVersionRef(store, first) }),
  );
  return [{ type: 'divider' }, { type: 'section', text: plain(first.title, 150), accessory }, details];
}

/** `views` come soonest deadline first. A row takes up to four blocks. */
export function waitingList(views: ReviewView[], store: string, mostRows: number): Message {
  const groups = groupByCampaign(views);
  const rest = groups.slice(mostRows).flat().length;
  const text = views.length === 0 ? 'Nothing waits for you' : `${draftsIn(views.length)} waiting for you`;
  const about = 'Reviews that you can decide appear here, from your channels and direct messages.';
  return {
    text,
    blocks: [
      { type: 'header', text: plain(text) },
      smallPrint(markup(views.length === 0 ? about : 'Soonest deadline first.')),
      ...groups.slice(0, mostRows).flatMap((group) => row(group, store)),
      ...(rest > 0 ? [smallPrint(markup(`And ${draftsIn(rest)} more, which are due later.`))] : []),
    ],
  };
}
