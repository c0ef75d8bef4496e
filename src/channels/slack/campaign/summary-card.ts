import type { ActionsBlock, KnownBlock } from '@slack/types';
import { describeCounts, type Counts } from '../../../gate/campaign/campaign.ts';
import { countOf, type Group } from '../../../gate/campaign/groups.ts';
import { distinctPeople } from '../../../gate/review/person.ts';
import type { ReviewView } from '../../../gate/review/view.ts';
import { listOf } from '../../../gate/text/format.ts';
import { askedBy } from '../../../present/describe-review.ts';
import { mentionsOf } from '../card/sections.ts';
import type { Message } from '../post-once.ts';
import { button, localTime, markup, plain, smallPrint } from '../text.ts';
import { QUEUE_ACTIONS, writeQueueState, type QueueState } from './queue-state.ts';

const BAR_LENGTH = 20;

export interface CampaignStatus {
  counts: Counts;
  /** As `describeActions` gives it. */
  actions: string;
  /** The drafts that wait in this conversation. */
  groups: Group<ReviewView>[];
  /** The first draft of each group, which stands for the others. */
  waiting: ReviewView[];
}

export function queueButtons(queue: QueueState, several: boolean): ActionsBlock {
  const value = writeQueueState(queue);
  const list = several ? [button('Review as a list', QUEUE_ACTIONS.list, value)] : [];
  return {
    type: 'actions',
    elements: [button('Review next', QUEUE_ACTIONS.next, value, 'primary'), ...list],
  };
}

export function soonestDeadline(views: ReviewView[], several: boolean): string {
  const soonest = Math.min(...views.map(({ deadline }) => deadline ?? Infinity));
  if (soonest === Infinity) return 'No deadline';
  return `${several ? 'First deadline' : 'Decide by'} ${localTime(soonest)}`;
}

function progressBar({ total, pending }: Counts): string {
  const filled = total === 0 ? BAR_LENGTH : Math.floor((BAR_LENGTH * (total - pending)) / total);
  return '▰'.repeat(filled) + '▱'.repeat(BAR_LENGTH - filled);
}

function invitation({ counts, groups, waiting }: CampaignStatus, queue: QueueState): KnownBlock[] {
  const elsewhere = counts.pending - countOf(groups);
  const several = countOf(groups) > 1;
  const away =
    elsewhere > 0
      ? [
          markup(
            `${elsewhere} of those waiting ${elsewhere === 1 ? 'is' : 'are'} with reviewers elsewhere${waiting.length > 0 ? ', or still on the way here' : ''}.`,
          ),
        ]
      : [];
  if (waiting.length === 0) return [smallPrint(markup('✅ Nothing waits here.'), ...away)];
  const mentions = mentionsOf(distinctPeople(waiting.flatMap(({ awaited }) => awaited)), 12);
  return [
    queueButtons(queue, several),
    smallPrint(
      markup(`🕒 ${soonestDeadline(waiting, several)}`),
      ...(mentions ? [markup(`⏳ Waiting for ${mentions}`)] : []),
      ...away,
    ),
  ];
}

/** The one message that stands for a campaign in a conversation. It quotes no draft. */
export function summaryCard(title: string, status: CampaignStatus, queue: QueueState): Message {
  const counts = describeCounts(status.counts);
  const askers = listOf([...new Set(status.waiting.map(askedBy))], 3);
  return {
    text: `${title}. ${counts}`,
    blocks: [
      { type: 'header', text: plain(title, 150) },
      ...(status.waiting.length > 0 ? [smallPrint(plain(`Asked by ${askers}`, 500))] : []),
      { type: 'section', text: markup(`*${counts}*\n${progressBar(status.counts)}`) },
      ...(status.actions ? [smallPrint(plain(`📤 Of those approved: ${status.actions}`))] : []),
      ...invitation(status, queue),
    ],
  };
}
