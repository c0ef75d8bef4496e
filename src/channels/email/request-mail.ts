import type { ReviewView } from '../../gate/review/view.ts';
import { describeReview } from '../../present/describe-review.ts';
import type { Section } from '../../present/section.ts';
import type { Block, MailBody } from './body/blocks.ts';
import { headed, sectionBlocks } from './body/sections.ts';
import { beginningOf, fitsInMail } from './body/shorten.ts';

/** The ways in which this reviewer can answer. At least one is there. */
export interface AnswerOptions {
  link: string | undefined;
  replies: boolean;
}

export type Occasion = 'request' | 'reminder' | 'change';

interface Request extends AnswerOptions {
  occasion: Occasion;
  timeZone: string;
  attached: boolean;
}

const OPENINGS: Record<Occasion, string> = {
  request: 'Your review is needed',
  reminder: 'Reminder: your review is still needed',
  change: 'The text has changed, so it needs your review again',
};

export const LINK_IS_PERSONAL =
  'The link is yours alone and needs no account. Anyone you forward this mail to can answer in your name.';

/** The link, and what to reply. No decision word stands alone on a line, where a quote could pass it off as typed. */
export function howToAnswer(view: ReviewView, { link, replies }: AnswerOptions, shortened: boolean): Block[] {
  const approve = view.needsReason
    ? 'with "override:" and your reason for approving over the blocking check'
    : 'with just the word Approved';
  const reply = shortened
    ? 'To turn it down, you can also reply with "Reject:" and your reason.'
    : `${link ? 'Or reply' : 'Reply'} to this mail ${approve}, or with "Reject:" and your reason.`;
  return [
    ...(link ? [{ kind: 'button', label: 'Approve, edit or reject', url: link } as const] : []),
    ...(replies ? [{ kind: 'paragraph', text: reply } as const] : []),
  ];
}

function smallPrint({ address, comments }: ReviewView, { link, replies }: AnswerOptions): Block[] {
  const objection = comments.find(({ open }) => open)?.id;
  return [
    replies && 'To ask for changes, reply with a line for each that starts with "blocker:" or "major:".',
    replies &&
      objection &&
      `Approving closes your own objections. To close another, reply "resolved ${objection}", or "waive ${objection}:" and your reason.`,
    replies && `A reply counts only from ${address}. A question or a condition leaves the review open.`,
    link && LINK_IS_PERSONAL,
    !replies && 'Replies to this mail are not read.',
  ].flatMap((text) => (text ? [{ kind: 'small', text } as const] : []));
}

/** The mail that asks for a decision. It is shortened only when a link leads to the rest, and then says so. */
export function requestMail(view: ReviewView, request: Request): { body: MailBody; shortened: boolean } {
  const sections = describeReview(view);
  const draw = (wanted: (section: Section) => boolean): Block[] =>
    sections.filter(wanted).flatMap((section) => sectionBlocks(section, request));
  // Few people scroll past a long draft, so all that is said about it comes first.
  const isContent = ({ id }: Section): boolean => id === 'draft' || id === 'attachments';
  const whole = [...draw((section) => section.layout !== 'facts' && !isContent(section)), ...draw(isContent)];
  const cut = request.link !== undefined && !fitsInMail(whole);
  const shortened = cut || !request.attached;
  const warning: Block = {
    kind: 'notice',
    tone: 'warning',
    label: 'This mail is shortened',
    text: 'There is more than a mail can hold. Open the link to read all of it. A reply cannot approve it.',
  };
  return {
    shortened,
    body: [
      { kind: 'small', text: OPENINGS[request.occasion] },
      { kind: 'title', text: view.title },
      ...draw(({ layout }) => layout === 'facts'),
      { kind: 'paragraph', text: 'Without an approval it does not go ahead.' },
      ...howToAnswer(view, request, shortened),
      ...(shortened ? [warning] : []),
      ...(cut ? headed('How it begins', [beginningOf(view)]) : whole),
      ...headed('How to answer', smallPrint(view, request)),
    ],
  };
}
