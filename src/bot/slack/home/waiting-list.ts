import type { KnownBlock } from '@slack/types';
import { QUEUE_ACTIONS, writeQueueState } from '../../../channels/slack/campaign/queue-state.ts';
import { queueButtons, soonestDeadline } from '../../../channels/slack/campaign/summary-card.ts';
import { isUserId } from '../../../channels/slack/people.ts';
import type { Message } from '../../../channels/slack/post-once.ts';
import { heading, line, richText } from '../../../channels/slack/rich-text.ts';
import { button, markup, plain, smallPrint } from '../../../channels/slack/text.ts';
import { writeVersionRef } from '../../../channels/slack/version-ref.ts';
import type { ReviewView } from '../../../gate/review/view.ts';
import { oneLine } from '../../../gate/text/reveal.ts';
import { draftCount } from '../../../present/campaign.ts';
import { NOTHING_WAITS, waitingRows, type ReviewRow } from '../../../present/waiting.ts';

function rowBlocks({ view, group, title, excerpt, facts }: ReviewRow, store: string): KnownBlock[] {
  const place = isUserId(view.address) ? 'Sent to you' : view.address.startsWith('#') && `In ${view.address}`;
  const details = smallPrint(
    markup(`🕒 ${soonestDeadline([view], group !== undefined)}`),
    plain([...facts, place].filter(Boolean).join(' · '), 600),
  );
  const name = heading(oneLine(group ? `${title} · ${group.size}` : title, 150));
  const text = richText(excerpt ? [name, line(oneLine(excerpt, 100))] : [name]);
  const state = writeQueueState({ store, ticket: writeVersionRef(store, view) });
  const buttons: KnownBlock = group
    ? queueButtons({ store, campaign: group.campaign }, true)
    : { type: 'actions', elements: [button('Review', QUEUE_ACTIONS.next, state)] };
  return [{ type: 'divider' }, ...text, details, buttons];
}

/** A row takes four blocks. */
export function waitingList(views: ReviewView[], store: string, maxRows: number): Message {
  const { rows, rest } = waitingRows(views, maxRows);
  const text = views.length === 0 ? NOTHING_WAITS : `${draftCount(views.length)} waiting for you`;
  const about = 'Reviews that you can decide appear here, from your channels and direct messages.';
  return {
    text,
    blocks: [
      { type: 'header', text: plain(text) },
      smallPrint(markup(views.length === 0 ? about : 'Soonest deadline first.')),
      ...rows.flatMap((row) => rowBlocks(row, store)),
      ...(rest ? [smallPrint(plain(rest))] : []),
    ],
  };
}
