import type { KnownBlock } from '@slack/types';
import type { Status } from '../../../gate/gate.ts';
import type { Person } from '../../../gate/review/person.ts';
import type { ReviewView } from '../../../gate/review/view.ts';
import { clip, listOf } from '../../../gate/text/format.ts';
import { oneLine } from '../../../gate/text/reveal.ts';
import { localTime, markup, plain, smallPrint } from '../text.ts';

const MARKS: Record<Status, string> = {
  pending: '⏳',
  approved: '✅',
  'auto-approved': '✅',
  internal: '✅',
  'changes-requested': '✏️',
  rejected: '🚫',
  escalated: '🚨',
  withdrawn: '↩️',
  superseded: '🔁',
  'reviewer-timeout': '⌛',
  'channel-unreachable': '⚠️',
};

const namesOf = (people: { name: string }[]): string =>
  listOf([...new Set(people.map(({ name }) => oneLine(name, 40)))], 8);

/** How the review stands for a delivery that takes no more answers. */
export function outcomeOf(view: ReviewView): string {
  const { status, stage, copyStage, abandoned, reviewers } = view;
  const words = clip(view.statusText, 300);
  if (status === 'pending' && abandoned) return '↪️ This review has moved to another channel.';
  if (status !== 'pending' || stage === copyStage) return `${MARKS[status]} ${words}`;
  return `☑️ Signed off by ${namesOf(reviewers.filter(({ verdict }) => verdict === 'approved'))}. ${words}`;
}

/** Who asks, which round and stage this is, and until when. */
export function particulars(view: ReviewView): KnownBlock {
  const { requestedBy, owner, round, maxRounds, copyStage, stageCount, campaign, deadline, endedAt } = view;
  // `requestedBy` is the caller's own claim, so the API key that made it is named too.
  const asker =
    requestedBy && owner && owner !== requestedBy ? `${oneLine(requestedBy, 80)} via ${owner}` : undefined;
  const facts = [
    `Asked by ${oneLine(asker ?? requestedBy ?? owner ?? 'an agent', 140)}`,
    campaign && `Campaign ${oneLine(campaign, 60)}`,
    round > 1 && round <= maxRounds && `Round ${round} of ${maxRounds}`,
    stageCount > 1 && `Sign-off ${copyStage + 1} of ${stageCount}`,
    view.role === 'escalation' && 'Escalated after no answer',
  ];
  const due = deadline === null ? 'No deadline' : `Decide by ${localTime(deadline)}`;
  const time = view.open ? due : endedAt && `Closed ${localTime(endedAt)}`;
  return smallPrint(plain(facts.filter(Boolean).join(' · '), 300), ...(time ? [markup(`🕒 ${time}`)] : []));
}

/** Mentions of those who are on Slack. Nobody else is ever notified. */
export function mentionsOf(people: Person[], most: number, type?: Intl.ListFormatType): string {
  const mentions = people.filter(({ channel }) => channel === 'slack').map(({ id }) => `<@${id}>`);
  return listOf(mentions, most, type);
}

/** Who has approved and who is awaited. */
export function progress({ quorum, approvals, awaited }: ReviewView): KnownBlock[] {
  const needsAll = awaited.length <= quorum - approvals.length;
  const mentions = mentionsOf(awaited, 12, needsAll ? 'conjunction' : 'disjunction');
  const elsewhere = awaited.filter(({ channel }) => channel !== 'slack');
  const elements = [
    quorum > 1 && markup(`*${approvals.length} of ${quorum} approvals*`),
    approvals.length > 0 && plain(`✅ ${namesOf(approvals)}`, 250),
    mentions !== '' && markup(`⏳ Waiting for ${mentions}`),
    elsewhere.length > 0 && plain(`✉️ Asked outside Slack: ${namesOf(elsewhere)}`, 250),
  ].filter((element) => element !== false);
  return elements.length === 0 ? [] : [smallPrint(...elements)];
}
