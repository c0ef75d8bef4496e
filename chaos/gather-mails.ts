import { BUYERS, SENDER, SUBJECT } from './cast/mail-plan.ts';
import { isUnsent } from './cast/mailer.ts';
import type { World } from './cast/world.ts';
import type { MailRecord, MailReview } from './check/record.ts';
import { listReviews, SETTLING_LIMIT } from './gather.ts';
import { until } from './until.ts';

const LONGEST_RETRY_GAP = 15 * 60_000;

/** Gives the gates time to send what is approved. The gap before a retry is as long as the mail has been failing. */
export async function settleMails({ mailers }: World): Promise<void> {
  const unfinished = async (): Promise<MailReview[]> =>
    (await listReviews<MailReview>(mailers.call)).filter((one) => one.status === 'pending' || isUnsent(one));
  const ages = (await unfinished()).map(({ endedAt }) => (endedAt ? Date.now() - Date.parse(endedAt) : 0));
  const gap = Math.min(Math.max(0, ...ages), LONGEST_RETRY_GAP);
  await until(async () => (await unfinished()).length === 0, SETTLING_LIMIT + gap, 500);
}

/** One record for each subject that was submitted or that arrived. */
export async function gatherMails({ mailers, mail, arrivals }: World): Promise<MailRecord[]> {
  // Read first, so that whatever they call sent has arrived before the mailboxes are read.
  const reviews = await listReviews<MailReview>(mailers.call);
  const arrived = mail
    .messages()
    .filter(({ envelope }) => envelope.from === SENDER || envelope.to.some((to) => to.endsWith(BUYERS)));
  // A review that timed out has no result, and one whose 250 was lost is known to no mailer.
  const subjectOf = ({ id, result }: MailReview): string | undefined =>
    result?.content.subject ?? arrivals.cards(id)[0]?.text.match(SUBJECT)?.[0];
  const subjects = new Map(reviews.map((review) => [review.id, subjectOf(review)]));

  return [...new Set([...mailers.submitted.keys(), ...arrived.map(({ subject }) => subject)])].map(
    (subject) => {
      const { letter, replies = [], acts = [] } = mailers.submitted.get(subject) ?? {};
      return {
        subject,
        recipients: letter ? [letter.to, letter.bcc] : [],
        replies,
        acts,
        reviews: reviews.filter(
          ({ id }) => subjects.get(id) === subject || replies.some((one) => one.id === id),
        ),
        copies: arrived
          .filter((copy) => copy.subject === subject)
          .map(({ envelope, text }) => ({ to: envelope.to, text })),
      };
    },
  );
}
