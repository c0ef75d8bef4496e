import type { ReviewView } from '../../gate/review/view.ts';
import type { Block, MailBody } from './body/blocks.ts';
import {
  attachmentBlock,
  changeBlocks,
  commentBlock,
  contentBlock,
  findingBlock,
  oneSidedBlocks,
  section,
} from './body/sections.ts';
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

const names = new Intl.ListFormat('en-GB');

function opening(view: ReviewView, occasion: Occasion): string {
  const { round } = view;
  const asker = askerOf(view);
  if (occasion === 'reminder') return `Reminder: ${asker} is still waiting for your review`;
  if (occasion === 'change') return 'The text has changed, so it needs your review again';
  return `${asker} asks for your review${round > 1 ? ` of draft ${round}` : ''}`;
}

export const timeIn = (timeZone: string, time: number): string =>
  new Intl.DateTimeFormat('en-GB', {
    weekday: 'long',
    day: 'numeric',
    month: 'long',
    hour: '2-digit',
    minute: '2-digit',
    timeZoneName: 'short',
    timeZone,
  }).format(time);

export const askerOf = ({ requestedBy, owner }: ReviewView): string => requestedBy ?? owner ?? 'An agent';

export const LINK_IS_PERSONAL =
  'The link is yours alone and needs no account. Anyone you forward this mail to can answer in your name.';

function terms({ deadline, quorum, approvals, stage, stageCount }: ReviewView, timeZone: string): string {
  return [
    deadline !== null && `Please answer by ${timeIn(timeZone, deadline)}.`,
    'Without an approval it does not go ahead.',
    stageCount > 1 && `This is sign-off ${stage + 1} of ${stageCount}.`,
    quorum > 1 && `It takes ${quorum} approvals.`,
    approvals.length > 0 && `Approved so far by ${names.format(approvals.map(({ name }) => name))}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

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

function background(view: ReviewView): Block[] {
  const { context, recipients, lastRound, comments, editors, content, original } = view;
  const facts = [
    { label: 'Context', value: context },
    { label: 'Goes to', value: recipients.join(', ') },
    { label: 'Why the last round came back', value: lastRound?.reason },
  ].flatMap(({ label, value }) => (value ? [{ label, value }] : []));
  const remarks = comments.filter(({ open, settled, round }) => !open && !settled && round === view.round);
  return [
    ...(facts.length > 0 ? [{ kind: 'fields', fields: facts } as const] : []),
    ...section('Checks', [...view.findings.map(findingBlock), ...oneSidedBlocks(view)]),
    ...section('Objections still open', comments.filter(({ open }) => open).map(commentBlock)),
    ...section('Comments', remarks.map(commentBlock)),
    ...section(`Changes since round ${view.round - 1}`, changeBlocks(lastRound?.content, original)),
    ...section(`Edited by ${names.format(editors)}`, changeBlocks(original, content)),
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
export function requestMail(view: ReviewView, request: Request): { letter: MailBody; shortened: boolean } {
  const content = contentBlock(view);
  const files = section(
    'Attachments',
    view.attachments.map((one) => attachmentBlock(one, request.attached)),
  );
  const whole = [...background(view), ...section('For your review', [content]), ...files];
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
    letter: [
      { kind: 'small', text: opening(view, request.occasion) },
      { kind: 'title', text: view.title },
      { kind: 'paragraph', text: terms(view, request.timeZone) },
      ...howToAnswer(view, request, shortened),
      ...(shortened ? [warning] : []),
      ...(cut ? section('How it begins', [beginningOf(content)]) : whole),
      ...section('About this review', smallPrint(view, request)),
    ],
  };
}
