import type { ReviewView } from '../../gate/review/view.ts';
import type { Block, MailBody } from './body/blocks.ts';
import { changeBlocks, commentBlock, section } from './body/sections.ts';

const reasonBlocks = (reason: string | undefined): Block[] =>
  reason ? [{ kind: 'fields', fields: [{ label: 'Reason', value: reason }] }] : [];

/**
 * What a reviewer needs to hear once their delivery has closed, if anything: that a request in their inbox is void,
 * or that things did not go as they decided.
 */
export function closingMail(view: ReviewView): MailBody | undefined {
  const { status, passedOn } = view;
  const verdict = view.reviewers.findLast(({ id }) => id === view.address)?.verdict;
  const wentTheirWay = status === 'pending' || (status === verdict && passedOn === undefined);
  // The next draft follows in the same thread, and a campaign would send hundreds of these.
  const needless =
    (status === 'superseded' && view.copyStage === 0) || (!verdict && view.campaign !== undefined);
  if (view.abandoned || needless || (verdict && wentTheirWay)) return undefined;

  const label = status === 'pending' ? 'Others have signed it off.' : view.statusText;
  const tone = status === 'approved' ? 'good' : status === 'rejected' ? 'bad' : 'plain';
  return [
    {
      kind: 'small',
      text: verdict ? 'News of a review that you answered' : 'Your review is no longer needed',
    },
    { kind: 'title', text: view.title },
    { kind: 'notice', tone, label, text: 'There is nothing more for you to do.' },
    ...reasonBlocks(view.reason),
    ...section('Changed after your sign-off', verdict ? changeBlocks(passedOn, view.content) : []),
  ];
}

/** For the escalation address, when the rounds are used up. */
export function escalationMail(view: ReviewView): MailBody {
  return [
    { kind: 'small', text: 'A review has been escalated to you' },
    { kind: 'title', text: view.title },
    {
      kind: 'notice',
      tone: 'warning',
      label: view.statusText,
      text: 'It is not approved, and no further draft will be taken.',
    },
    ...reasonBlocks(view.reason ?? view.lastRound?.reason),
    ...section('Objections still open', view.comments.filter(({ open }) => open).map(commentBlock)),
    { kind: 'small', text: `Review ${view.id}` },
  ];
}

/** The answer to a reply that decided nothing. */
export function answerMail(view: ReviewView, why: string, nextSteps: Block[]): MailBody {
  return [
    { kind: 'small', text: 'About your reply to this review' },
    { kind: 'title', text: view.title },
    {
      kind: 'notice',
      tone: 'warning',
      label: view.open ? 'The review is still open' : 'Your reply decided nothing',
      text: why,
    },
    ...nextSteps,
  ];
}
