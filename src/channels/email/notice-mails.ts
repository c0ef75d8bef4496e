import type { ReviewView } from '../../gate/review/view.ts';
import { describeOutcome, describeReview } from '../../present/describe-review.ts';
import type { Block, MailBody } from './body/blocks.ts';
import { sectionBlocks } from './body/sections.ts';

/** Tells a reviewer that their request is void, or that things did not go as they decided. Otherwise `undefined`. */
export function closingMail(view: ReviewView, timeZone: string): MailBody | undefined {
  const { status, passedOn } = view;
  const verdict = view.reviewers.findLast(({ id }) => id === view.address)?.verdict;
  const wentTheirWay = status === 'pending' || (status === verdict && passedOn === undefined);
  // The next draft follows in the same thread, and a campaign would send hundreds of these.
  const needless =
    (status === 'superseded' && view.copyStage === 0) || (!verdict && view.campaign !== undefined);
  if (view.abandoned || needless || (verdict && wentTheirWay)) return undefined;

  const sections = describeOutcome(verdict ? view : { ...view, passedOn: undefined });
  return [
    {
      kind: 'small',
      text: verdict ? 'News of a review that you answered' : 'Your review is no longer needed',
    },
    { kind: 'title', text: view.title },
    ...sections.flatMap((section) => sectionBlocks(section, { timeZone })),
    { kind: 'paragraph', text: 'There is nothing more for you to do.' },
  ];
}

/** For the escalation address, when the rounds are used up. */
export function escalationMail(view: ReviewView, timeZone: string): MailBody {
  const sections = describeReview(view).filter(({ id }) =>
    /^(request|outcome|last-round|objections)$/.test(id),
  );
  return [
    { kind: 'small', text: 'A review has been escalated to you' },
    { kind: 'title', text: view.title },
    ...sections.flatMap((section) => sectionBlocks(section, { timeZone })),
    { kind: 'paragraph', text: 'It is not approved, and no further draft will be taken.' },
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
