import type { Letter } from '../check/record.ts';
import { randomStream } from '../random.ts';
import { MEMBERS, type Move } from './plan.ts';

export const SENDER = 'ada@acme.example';
export const BUYERS = 'buyer.example';
/** Finds the subject on a card. */
export const SUBJECT = /Quote \d+/;
export const REVIEWS_A_MAIL = 10;

/** A fault that is aimed at one mail, because those that are dealt mostly hit the far more numerous reviews. */
export type MailHardship =
  | 'reply of the relay lost'
  | 'recipient deferred'
  | 'recipient refused'
  | 'onward reply lost'
  | 'gates killed at the handover';

interface Story {
  answer: 'approve' | 'edit' | 'reject' | 'none';
  hardship?: MailHardship;
  twice?: true;
}

/** Dealt in shuffled rounds, so that the shortest run tries each. */
const STORIES: Story[] = [
  { answer: 'approve', twice: true },
  { answer: 'approve', hardship: 'reply of the relay lost' },
  { answer: 'approve', hardship: 'recipient deferred' },
  { answer: 'approve', hardship: 'recipient refused' },
  { answer: 'approve', hardship: 'onward reply lost', twice: true },
  { answer: 'approve', hardship: 'gates killed at the handover' },
  { answer: 'edit' },
  { answer: 'edit', hardship: 'reply of the relay lost', twice: true },
  { answer: 'edit', hardship: 'recipient deferred' },
  { answer: 'edit', hardship: 'onward reply lost' },
  { answer: 'reject', twice: true },
  { answer: 'none' },
];

export interface MailPlan {
  letter: Letter;
  /** When each submission starts. */
  submitsAfter: number[];
  move: Move | undefined;
  hardship: MailHardship | undefined;
}

/** How many mails go with this many reviews. */
export const mailsFor = (reviews: number): number =>
  Math.max(STORIES.length, Math.round(reviews / REVIEWS_A_MAIL));

/** The same seed and number give the same plan. */
export function mailPlanOf(seed: number, number: number): MailPlan {
  const round = randomStream(seed, `mail round ${Math.ceil(number / STORIES.length)}`).shuffle(STORIES);
  const { answer, hardship, twice } = round[number % STORIES.length]!;
  const random = randomStream(seed, `mail ${number}`);
  const move: Move = {
    person: random.pick(MEMBERS),
    stage: 0,
    via:
      answer === 'edit' ? 'form' : random.pick(['form', answer === 'approve' ? 'button' : 'reply'] as const),
    verdict: answer === 'reject' ? 'rejected' : 'approved',
    types: answer === 'edit' ? `${random.between(1, 39)}.${random.between(1000, 9999)}%` : undefined,
    lingers: random.pick([0, random.between(0, 1500)]),
    pastDeadline: undefined,
    twice: random.chance(0.25),
    insists: true,
  };
  return {
    letter: {
      subject: `Quote ${number}`,
      to: `sam.${number}@${BUYERS}`,
      bcc: `kai.${number}@${BUYERS}`,
      text: `Dear Sam,\n\nFor lot ${number} at Café 𝛑 & Söhne we can offer 40% off.\n\nRegards, Ada`,
    },
    submitsAfter: twice ? [0, random.pick([0, random.between(0, 8000)])] : [0],
    move: answer === 'none' ? undefined : move,
    hardship,
  };
}
