import type { Act, AuditEvent, ReviewRecord } from './record.ts';
import { digest, same, withEdits } from './texts.ts';

/** The acts that the gate was free to count: by someone with a say, in time, and not refused to their face. */
function countable({ acts, request, final }: ReviewRecord): Act[] {
  return acts.filter(
    ({ person, stage, verdict, at, answer }) =>
      request.stages[stage]?.eligible.includes(person) &&
      !(verdict === 'approved' && person === request.requester) &&
      at < Date.parse(final?.deadline ?? '') &&
      answer !== 'refused',
  );
}

function records(event: AuditEvent, act: Act, { request }: ReviewRecord): boolean {
  return (
    event.type === 'decided' &&
    event.actor.id === act.personId &&
    event.data.verdict === act.verdict &&
    event.data.stage === act.stage + 1 &&
    event.contentHash === digest({ ...request.draft, body: act.meant })
  );
}

export function* decidedByPeople(record: ReviewRecord): Iterable<string> {
  const { final, request, events } = record;
  const acts = countable(record);
  for (const event of events.filter(({ type }) => type === 'decided')) {
    if (!acts.some((act) => records(event, act, record)))
      yield `event ${event.seq} says that ${event.actor.id} ${event.data.verdict}, but no such answer could count`;
  }
  if (!final?.result) return;

  const { approved, outcome, content, reviewers } = final.result;
  if (approved !== (final.status === 'approved') || outcome !== final.status)
    yield `it is ${final.status}, but its result says ${outcome} and approved: ${approved}`;
  for (const { id, verdict } of reviewers) {
    if (!acts.some((act) => act.personId === id && act.verdict === verdict))
      yield `the result names ${id} as ${verdict}, but no such answer could count`;
  }
  if (/^(rejected|changes-requested)$/.test(outcome) && !acts.some(({ verdict }) => verdict === outcome))
    yield `it is ${outcome}, but nobody said so`;
  if (!approved) return;

  for (const [stage, { quorum }] of request.stages.entries()) {
    const approvals = acts.filter((act) => act.stage === stage && act.verdict === 'approved');
    const texts = stage === request.stages.length - 1 ? [content.body] : approvals.map(({ meant }) => meant);
    const backers = (text: string): number =>
      new Set(approvals.filter(({ meant }) => meant === text).map(({ person }) => person)).size;
    if (!texts.some((text) => backers(text) >= quorum))
      yield `it is approved, but stage ${stage + 1} lacks ${quorum} approval(s) of that text`;
  }
}

export function* rightText(record: ReviewRecord): Iterable<string> {
  const { request, events, final } = record;
  const acts = countable(record);
  let text = request.draft;
  for (const { type, seq, actor, data, contentHash } of events) {
    if (type === 'edited') {
      const edited = withEdits(text, data.edits ?? []);
      if (!edited) return yield `the edits of event ${seq} do not fit the text`;
      const typed = (act: Act): boolean => act.saw === text.body && act.meant === edited.body;
      if (!acts.some((act) => act.personId === actor.id && typed(act)))
        yield `event ${seq} holds an edit that ${actor.id} did not make to that text`;
      text = edited;
    }
    if (contentHash !== digest(text)) yield `event ${seq} carries the hash of another text`;
  }
  if (!final?.result) return;

  const { content, feedback } = final.result;
  if (!same(content, text)) yield 'the result is not the draft with its reviewers’ edits';
  if (feedback && feedback.base !== digest(request.draft)) yield 'the feedback is for another draft';
  if (!same(withEdits(request.draft, feedback?.edits ?? []), content))
    yield 'the feedback does not lead from the draft to the result';
}

export function* nothingAcknowledgedLost(record: ReviewRecord): Iterable<string> {
  const { acts, credited, events, request, final } = record;
  const lastStage = request.stages.length - 1;
  const endsIt = ({ verdict, stage }: Act): boolean =>
    verdict !== 'approved' || (stage === lastStage && request.stages[stage]?.quorum === 1);

  for (const act of acts.filter(({ answer }) => answer === 'acknowledged')) {
    const told = `${act.person} was told that “${act.verdict}” was saved`;
    if (!events.some((event) => records(event, act, record))) yield `${told}, but the audit lacks it`;
    if (endsIt(act) && (final?.status !== act.verdict || final.result?.content.body !== act.meant))
      yield `${told}, but the agent got ${final?.status} or another text`;
  }
  for (const { personId, verdict } of credited) {
    if (!events.some(({ actor, data }) => actor.id === personId && data.verdict === verdict))
      yield `a card showed “${verdict}” by ${personId}, but the audit lacks it`;
    if (verdict !== 'approved' && final?.status !== verdict)
      yield `a card showed “${verdict}” by ${personId}, but the agent got ${final?.status}`;
  }

  // Slack keeps a reply, so the gate must read it before it says that nobody answered.
  const untouched = final?.status === 'reviewer-timeout' && !events.some(({ type }) => type === 'edited');
  const reply = countable(record).find((act) => act.via === 'reply' && endsIt(act));
  if (untouched && reply) yield `it timed out although ${reply.person} replied in time`;
}

/** How long the gate tries to read a thread, less the second of a rate limit that it need not sit out. */
const readsFor = (timeLeft: number): number => Math.min(5000, timeLeft / 2) - 1000;

export function* noRefusalOvertaken(record: ReviewRecord): Iterable<string> {
  const { events, final } = record;
  // After an edit a reply may be about another text.
  if (events.some(({ type }) => type === 'edited')) return;
  const acts = countable(record);
  for (const event of events.filter(({ type, data }) => type === 'decided' && data.verdict === 'approved')) {
    const sentAt = Math.min(...acts.filter((act) => records(event, act, record)).map(({ at }) => at));
    const takenAt = Date.parse(event.at);
    const refusal = acts.find(
      ({ via, verdict, stage, at }) =>
        via === 'reply' && verdict !== 'approved' && stage + 1 === event.data.stage && at < sentAt,
    );
    const gaveUpReading = takenAt - sentAt >= readsFor(Date.parse(final?.deadline ?? '') - takenAt);
    if (refusal && !gaveUpReading)
      yield `event ${event.seq} takes an approval that was sent after ${refusal.person} had refused in the thread`;
  }
}
