import { claimedOnce, endsOnce, noLiveControls, wholeChain } from './endings.ts';
import { noMailLost, noMailTwice, noMailUnapproved } from './mails.ts';
import { decidedByPeople, nothingAcknowledgedLost, rightText } from './people.ts';
import type { MailRecord, MailRule, ReviewRecord, Rule } from './record.ts';
import { noRefusalOvertaken, noRemarkUnseen } from './remarks.ts';

const RULES = {
  'decided-by-people': decidedByPeople,
  'right-text': rightText,
  'nothing-acknowledged-lost': nothingAcknowledgedLost,
  'no-refusal-overtaken': noRefusalOvertaken,
  'no-remark-unseen': noRemarkUnseen,
  'ends-once': endsOnce,
  'claimed-once': claimedOnce,
  'no-live-buttons': noLiveControls,
  'whole-audit': wholeChain,
} satisfies Record<string, Rule>;

const MAIL_RULES = {
  'no-mail-twice': noMailTwice,
  'no-mail-unapproved': noMailUnapproved,
  'no-mail-lost': noMailLost,
} satisfies Record<string, MailRule>;

export interface Violation {
  rule: keyof typeof RULES | keyof typeof MAIL_RULES | 'one-review-a-key' | 'keeps-running';
  /** The review's id, or a relayed mail's subject. */
  review?: string;
  detail: string;
}

export function check(records: ReviewRecord[]): Violation[] {
  const violations = records.flatMap((record) =>
    Object.entries(RULES).flatMap(([rule, test]) =>
      [...test(record)].map((detail) => ({ rule, review: record.id, detail }) as Violation),
    ),
  );
  return [...violations, ...twins(records)];
}

export function checkMails(records: MailRecord[]): Violation[] {
  return records.flatMap((record) =>
    Object.entries(MAIL_RULES).flatMap(([rule, test]) =>
      [...test(record)].map((detail) => ({ rule, review: record.subject, detail }) as Violation),
    ),
  );
}

/** Only a review that could not be delivered frees its key. */
function* twins(records: ReviewRecord[]): Iterable<Violation> {
  const holders = new Map<string, string>();
  for (const { id, request, final } of records) {
    if (final?.status === 'channel-unreachable') continue;
    const twin = holders.get(request.title);
    if (twin) yield { rule: 'one-review-a-key', review: id, detail: `its key also opened ${twin}` };
    holders.set(request.title, id);
  }
}
