import type { Review, ReviewRecord } from './record.ts';
import { digest, same } from './texts.ts';

const outcomeOf = ({ status, result }: Review): unknown => [
  status,
  result && [result.approved, result.content, result.feedback?.edits ?? [], result.reviewers],
];

export function* endsOnce(record: ReviewRecord): Iterable<string> {
  const { final, sightings, events } = record;
  if (!final) return yield 'an agent was given its id, but the gate no longer knows it';
  if (final.status === 'pending') return yield 'it never ended';

  const ended = sightings.filter(({ review }) => review.status !== 'pending');
  const other = ended.find(({ review }) => !same(outcomeOf(review), outcomeOf(final)));
  if (other) yield `an agent saw it ${other.review.status}, and later ${final.status} with another result`;
  const endedBy = Math.min(...ended.map(({ answeredAt }) => answeredAt));
  if (sightings.some(({ review, askedAt }) => review.status === 'pending' && askedAt > endedBy))
    yield 'it was pending again after it had ended';

  const endings = events.filter(({ type }) => type === 'ended');
  const statuses = endings.map(({ data }) => data.status);
  if (!same(statuses, [final.status])) yield `it is ${final.status}, but the audit has [${statuses.join()}]`;
  if (final.status === 'withdrawn' && !record.withdrawalAsked) yield 'nobody withdrew it';
  if (final.status !== 'reviewer-timeout') return;
  if (endings.some(({ at }) => at < final.deadline)) yield 'it timed out before its deadline';
  if (record.messages === 0) yield 'it timed out, but nobody had been asked';
}

export function* claimedOnce({ claims, final, events, acts }: ReviewRecord): Iterable<string> {
  const isDue = ({ content }: (typeof claims)[number]): boolean =>
    final?.status === 'approved' && same(content, final.result?.content);
  const granted = claims.filter((claim) => claim.granted);
  if (granted.length > 1) yield `${granted.length} claims were granted`;
  if (!granted.every(isDue)) yield 'a claim was granted for a text that is not approved';
  // A refusal that comes after the approval stops a claim that has yet to be made.
  const stopped = events.some(
    ({ data, actor }) =>
      data.late === 'refusal' && acts.some((act) => act.personId === actor.id && act.verdict !== 'approved'),
  );
  if (granted.length === 0 && claims.some(isDue) && !stopped)
    yield 'every claim of the approved text was refused';
  const stoppedAt = events.findIndex(({ data }) => data.late === 'refusal');
  if (stoppedAt !== -1 && events.slice(stoppedAt).some(({ type }) => type === 'claimed'))
    yield 'a claim was granted after a late refusal';
  const recorded = events.filter(({ type }) => type === 'claimed').length;
  if (recorded !== granted.length) yield `${granted.length} claim(s) granted, but ${recorded} in the audit`;
}

export function* noLiveControls({ liveControls }: ReviewRecord): Iterable<string> {
  for (const place of liveControls) yield `${place} still asks for an answer`;
}

export function* wholeChain({ id, events, earlyEvents }: ReviewRecord): Iterable<string> {
  if (events[0]?.type !== 'opened') yield 'the audit does not begin with the opening';
  for (const [index, { hash, ...event }] of events.entries()) {
    const follows = event.seq === index + 1 && event.prev === (events[index - 1]?.hash ?? '');
    if (!follows || event.review !== id) yield `event ${event.seq} is out of place`;
    if (hash !== digest(event)) yield `event ${event.seq} does not match its hash`;
  }
  if (!same(earlyEvents, events.slice(0, earlyEvents.length)))
    yield 'events that an agent had read are gone or changed';
}
