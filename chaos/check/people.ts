import type { Act, AuditEvent, ReviewRecord } from './record.ts';
import { digest, same, withEdits } from './texts.ts';

/** The acts that the gate was free to count: by someone with a say, in time, and not refused to their face. */
export function countable({ acts, request, final }: ReviewRecord): Act[] {
  return acts.filter(
    ({ person, stage, via, verdict, at, answer }) =>
      request.stages[stage]?.eligible.includes(person) &&
      !(verdict === 'approved' && person === request.requester) &&
      // IMAP gives a mail's time in whole seconds.
      (via === 'mail' ? at - (at % 1000) : at) < Date.parse(final?.deadline ?? '') &&
      answer !== 'refused',
  );
}

export function records(event: AuditEvent, act: Act, { request }: ReviewRecord): boolean {
  return (
    event.type === 'decided' &&
    event.actor.id === act.personId &&
    event.data.verdict === act.verdict &&
    event.data.stage === act.stage + 1 &&
    event.contentHash === digest({ ...request.draft, body: act.meant })
  );
}

function holds(event: AuditEvent, act: Act, { request }: ReviewRecord): boolean {
  return (
    event.type === 'approval-held' &&
    act.verdict === 'approved' &&
    event.actor.id === act.personId &&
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
    const counted = events.some((event) => records(event, act, record));
    // A pending approval is stored, but a remark, an edit or an ending can still come first.
    if (!counted && events.some((event) => holds(event, act, record))) continue;
    if (!counted) yield `${told}, but the audit lacks it`;
    if (endsIt(act) && (final?.status !== act.verdict || final.result?.content.body !== act.meant))
      yield `${told}, but the agent got ${final?.status} or another text`;
  }
  for (const { personId, verdict } of credited) {
    if (!events.some(({ actor, data }) => actor.id === personId && data.verdict === verdict))
      yield `a card showed “${verdict}” by ${personId}, but the audit lacks it`;
    if (verdict !== 'approved' && final?.status !== verdict)
      yield `a card showed “${verdict}” by ${personId}, but the agent got ${final?.status}`;
  }

  // Slack and the mailbox keep a reply, so the gate must read it before it says that nobody answered.
  const untouched = final?.status === 'reviewer-timeout' && !events.some(({ type }) => type === 'edited');
  // A refusal in a form that came too late to decide is kept as a remark.
  const lateRefusals = acts.filter(
    ({ verdict, personId }) =>
      verdict !== 'approved' &&
      events.some(({ type, actor }) => type === 'commented' && actor.id === personId),
  );
  const isHeldUp = ({ verdict, person }: Act): boolean =>
    verdict === 'approved' && [...record.written, ...lateRefusals].some((remark) => remark.person !== person);
  const reply = countable(record).find(
    (act) =>
      (act.via === 'reply' || act.via === 'mail') &&
      act.at < Date.parse(final?.deadline ?? '') &&
      endsIt(act) &&
      !isHeldUp(act),
  );
  if (untouched && reply) yield `it timed out although ${reply.person} replied in time`;
}
