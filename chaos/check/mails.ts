import type { MailRecord, MailReview } from './record.ts';

/** SMTP ends every text with a line break, and a Slack form trims it. */
const sameText = (a: string, b: string): boolean => a.trimEnd() === b.trimEnd();
const copiesFor = ({ copies }: MailRecord, recipient: string): number =>
  copies.flatMap(({ to }) => to).filter((address) => address === recipient).length;

export function* noMailTwice(record: MailRecord): Iterable<string> {
  for (const recipient of new Set(record.copies.flatMap(({ to }) => to))) {
    const times = copiesFor(record, recipient);
    if (times > 1) yield `${recipient} got it ${times} times`;
  }
}

export function* noMailUnapproved({ copies, reviews, recipients, acts }: MailRecord): Iterable<string> {
  const approved = reviews.flatMap(({ status, result }) => (status === 'approved' && result?.content) || []);
  const approvals = acts.filter(({ verdict }) => verdict === 'approved');
  for (const { to, text } of copies) {
    if (approved.length === 0) yield 'it arrived, but no review of it is approved';
    else if (!approved.some((content) => sameText(content.text, text)))
      yield 'it arrived with another text than its review’s final one';
    else if (!approvals.some(({ meant }) => sameText(meant, text)))
      yield 'it arrived with a text that no reviewer approved';
    for (const stranger of to.filter((address) => !recipients.includes(address)))
      yield `it went to ${stranger}, who is not among its recipients`;
  }
}

export function* noMailLost(record: MailRecord): Iterable<string> {
  const { replies, reviews, recipients } = record;
  const isDeadEnd = ({ status, action }: MailReview): boolean =>
    status === 'approved' ? action?.status === 'failed' : status !== 'pending';
  for (const { code, text, id } of replies) {
    if (code === 250 && !reviews.some((review) => review.id === id))
      yield `it was answered “${text}”, but the gate knows no such review`;
    if (code !== 250 && !reviews.some(isDeadEnd))
      yield `it was answered “${text}”, but no review of it was refused, timed out or failed`;
  }
  // Only a review that could not be delivered lets the same mail open another.
  const holders = reviews.filter(({ status }) => status !== 'channel-unreachable');
  if (holders.length > 1) yield `it has ${holders.length} reviews`;

  for (const { id, status, result, action } of reviews) {
    if (status === 'pending') yield `review ${id} never ended`;
    if (!result?.approved || action?.status === 'unknown' || action?.status === 'failed') continue;
    const without = recipients.filter((recipient) => copiesFor(record, recipient) === 0);
    if (action?.status !== 'done') yield `review ${id} is approved, but sending it never came to a result`;
    else if (without.length > 0)
      yield `review ${id} says that it was sent, but ${without.join(' and ')} never got it`;
  }
}
