import type { KnownBlock } from '@slack/types';
import { QUEUE_ACTIONS, writeQueueState } from '../../../channels/slack/campaign/queue-state.ts';
import { queueButtons, soonestDeadline } from '../../../channels/slack/campaign/summary-card.ts';
import { isUserId } from '../../../channels/slack/people.ts';
import type { Message } from '../../../channels/slack/post-once.ts';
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
  const heading = oneLine(group ? `${title} · ${group.size}` : title, 150);
  const text = plain(`${heading}\n${oneLine(excerpt, 100)}`.trim(), 300);
  if (group) {
    const buttons = queueButtons({ store, campaign: group.campaign }, true);
    return [{ type: 'divider' }, { type: 'section', text }, details, buttons];
  }
  const state = writeQueueState({ store, ticket: writeVersionRef(store, view) });
  return [
    { type: 'divider' },
    { type: 'section', text, accessory: button('Review', QUEUE_ACTIONS.next, state) },
    details,
  ];
}

/** A row takes up to four blocks. */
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
