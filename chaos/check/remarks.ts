import { countable, records } from './people.ts';
import type { Act, AuditEvent, ReviewRecord, Written } from './record.ts';

const WORD_CHARACTER = /[\p{L}\p{N}]/u;

/** Whole words only, so that "waiting" on a screen is not the remark "wait". */
function quotes(screen: string, words: string): boolean {
  return screen
    .split(words)
    .some(
      (after, index, parts) =>
        index > 0 && !WORD_CHARACTER.test(`${parts[index - 1]?.at(-1) ?? ''}${after[0] ?? ''}`),
    );
}

/** The approvals in the audit, each with the answers that it can have come from. */
function approvalsIn(record: ReviewRecord): { event: AuditEvent; sent: Act[] }[] {
  const acts = countable(record);
  return record.events
    .filter(({ type, data }) => type === 'decided' && data.verdict === 'approved')
    .map((event) => ({
      event,
      sent: acts.filter((act) => records(event, act, record) && act.at <= Date.parse(event.at)),
    }));
}

/**
 * Whether a reply could not be read before an approval. The audit must admit it, and Slack's own log must agree:
 * no read since the reply succeeded, and the last one failed with something other than a rate limit.
 */
function lostToOutage(
  { via, at }: Pick<Act, 'via' | 'at'>,
  approval: AuditEvent,
  record: ReviewRecord,
): boolean {
  const admitted = record.events.some(({ type, seq }) => type === 'replies-unread' && seq < approval.seq);
  const reads = record.threadReads.filter((read) => read.at > at && read.at <= Date.parse(approval.at));
  const failed = reads.length > 0 && reads.every(({ error }) => error);
  return admitted && via === 'reply' && failed && reads.at(-1)?.error !== 'ratelimited';
}

export function* noRefusalOvertaken(record: ReviewRecord): Iterable<string> {
  // After an edit a reply may be about another text, and is then only a remark.
  if (record.events.some(({ type }) => type === 'edited')) return;
  const refusals = countable(record).filter(
    ({ via, verdict }) => (via === 'reply' || via === 'mail') && verdict !== 'approved',
  );
  for (const { event, sent } of approvalsIn(record)) {
    const refusal = refusals.find(
      (one) =>
        one.stage + 1 === event.data.stage &&
        sent.every(({ at }) => one.at < at) &&
        !lostToOutage(one, event, record),
    );
    if (refusal)
      yield `event ${event.seq} takes an approval that was sent after ${refusal.person} had refused in a reply`;
  }
}

/** Whether the approver went on past these words, or for a client who may not read them, someone who may. */
function wasConfirmed(
  written: Written,
  approver: string,
  approval: AuditEvent,
  record: ReviewRecord,
): boolean {
  const isClient = (person: string): boolean => person.includes('@');
  const inTime = ({ at }: { at: number }): boolean => at <= Date.parse(approval.at);
  const confirmers = record.confirmations
    .filter((one) => inTime(one) && quotes(one.screen, written.words))
    .map(({ person }) => person);
  if (confirmers.includes(approver)) return true;
  if (!isClient(approver)) return false;
  const takenBack = record.acts.some(
    (act) =>
      act.person === written.person && act.verdict === 'approved' && act.at >= written.at && inTime(act),
  );
  return takenBack || confirmers.some((person) => person === written.person || !isClient(person));
}

export function* noRemarkUnseen(record: ReviewRecord): Iterable<string> {
  const { request, written } = record;
  const remarks = written.filter(({ person, stage }) => request.stages[stage]?.eligible.includes(person));
  for (const { event, sent } of approvalsIn(record)) {
    const unseenBy = ({ person, at }: Act): Written | undefined =>
      remarks.find(
        (remark) =>
          remark.person !== person &&
          remark.at < at &&
          !wasConfirmed(remark, person, event, record) &&
          !lostToOutage(remark, event, record),
      );
    const [unseen, ...others] = sent.map(unseenBy);
    if (unseen && others.every(Boolean))
      yield `event ${event.seq} takes an approval by ${event.actor.id}, who was not shown “${unseen.words}” by ${unseen.person}`;
  }
}
