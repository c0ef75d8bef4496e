import type { AddressRules } from '../address.ts';
import { copyJson } from '../content/content.ts';
import { deriveEdits } from '../content/feedback/derive.ts';
import { hashJson, isPlainObject, sameJson, type Json } from '../content/json.ts';
import { labelOf, valueAt } from '../content/pointer.ts';
import { messageOf } from '../errors.ts';
import { describeStatus } from './describe-status.ts';
import { hasApproved, isRequester, whyIneligible } from './eligibility.ts';
import type { Decision, Refusal, RefusalCode, ReviewEvent } from './events.ts';
import { evolveAll } from './evolve.ts';
import { addComments, settle, blockingObjections } from './objections.ts';
import { visibleTo } from './outsiders.ts';
import type { Person } from './person.ts';
import { nextRoutes } from './routing.ts';
import {
  currentContent,
  currentStage,
  isObjection,
  lockedPaths,
  stageApprovals,
  type Delivery,
  type ReviewState,
} from './state.ts';
import { SubmissionFields, type Submission } from './submission.ts';

const MAX_COMMENTS = 2000;
const VERDICTS = { approve: 'approved', reject: 'rejected', 'request-changes': 'changes-requested' } as const;

export interface DecisionSettings {
  deliveryWindow: number;
  internalDomains: readonly string[];
  /** Of every channel, whether or not it is set up, in the order in which they are asked. */
  addressRules: readonly AddressRules[];
}

const refuse = (code: RefusalCode, message: string): Decision => ({ events: [], refusal: { code, message } });

/** Why this delivery takes no decision from this person just now. */
export function whyClosed(
  state: ReviewState,
  delivery: Delivery,
  person: Person,
  at: number,
): Refusal | undefined {
  const ineligible = whyIneligible(state, delivery, person);
  if (
    state.status === 'reviewer-timeout' ||
    (state.status === 'pending' && at >= (state.deadline ?? Infinity))
  ) {
    return { code: 'expired', message: 'This review has expired.' };
  }
  if (state.status !== 'pending')
    return { code: 'ended', message: `This review has ended. ${describeStatus(state)}` };
  if (ineligible) return { code: 'not-eligible', message: ineligible };
  if (delivery.stage !== state.stage)
    return { code: 'moved-on', message: `This stage is done. ${describeStatus(state)}` };
  if (delivery.status === 'failed')
    return { code: 'moved-on', message: 'This review has moved to another channel.' };
  return undefined;
}

export function decideSubmission(
  state: ReviewState,
  delivery: Delivery,
  submission: Submission,
  policy: DecisionSettings,
  now: number,
): Decision {
  const { id, person, seen, stampedAt } = submission;
  if (state.commands.includes(id)) return { events: [] };

  // Nothing counts after the deadline, except a reply sent before it and read within the delivery window.
  const deadline = state.deadline ?? Infinity;
  const stampedInTime = stampedAt !== undefined && stampedAt < deadline;
  const notAfter = stampedInTime
    ? (state.closingUntil ?? Math.max(deadline, now) + policy.deliveryWindow)
    : deadline;
  const closed = whyClosed(state, delivery, person, stampedInTime && now < notAfter ? stampedAt : now);

  // Until the next round is sent, a slower reviewer's objections still join it.
  const betweenRounds =
    state.status === 'changes-requested' && !state.revisedBy && delivery.stage === state.stage;
  const onlyRemarks = !submission.verdict && submission.content === undefined;
  const lateRemarks = betweenRounds && onlyRemarks && !whyIneligible(state, delivery, person);
  if (closed && !lateRemarks) return { events: [], refusal: closed };
  if (!lateRemarks && (seen.stage !== state.stage || seen.hash !== state.hash)) {
    return refuse(
      'stale',
      'The text has changed since you saw it. Read the current text, then answer again.',
    );
  }

  const decision = decideAct(state, delivery, submission, policy, now);
  if (decision.refusal) return decision;
  const limited = state.status === 'pending' && notAfter !== Infinity;
  return {
    events: [{ type: 'accepted', command: id }, ...decision.events],
    notAfter: limited ? notAfter : undefined,
  };
}

function decideAct(
  before: ReviewState,
  delivery: Delivery,
  submission: Submission,
  policy: DecisionSettings,
  now: number,
): Decision {
  const { person } = submission;
  const typed = SubmissionFields.safeParse(submission);
  if (!typed.success) {
    const [issue] = typed.error.issues;
    return refuse('invalid', `The ${issue?.path.join(' ')} ${issue?.message}.`);
  }
  const act = typed.data;
  // A reason without a verdict is kept as a comment, so that it is not lost.
  if (act.reason && !act.verdict)
    act.comments = [...(act.comments ?? []), { severity: 'minor', text: act.reason }];
  if (before.comments.length + (act.comments?.length ?? 0) > MAX_COMMENTS) {
    return refuse('invalid', 'This review cannot hold more comments.');
  }
  const settles = act.resolve?.length || act.waive?.ids.length;
  if ((act.verdict === 'approve' || settles) && isRequester(before, person)) {
    return refuse('not-eligible', 'You asked for this review, so someone else has to approve it.');
  }

  const visible = visibleTo(delivery, policy.internalDomains);
  const edited = submission.content === undefined ? [] : edit(before, person, submission.content);
  const settled = settle(before, person, act, visible);
  if (!Array.isArray(edited)) return { events: [], refusal: edited };
  if (!Array.isArray(settled)) return { events: [], refusal: settled };
  const via = delivery.outside ? { via: delivery.address } : {};
  const events = [...edited, ...settled, ...addComments(before, { author: person, ...via }, act, now)];
  const state = evolveAll(before, events, now);

  const objects = state.status === 'pending' && act.comments?.some(isObjection);
  const verdict = act.verdict ?? (objects ? 'request-changes' : undefined);
  const reason = act.reason || undefined;
  if (!verdict) return { events };

  const objections = blockingObjections(state);
  if (
    verdict === 'request-changes' &&
    !reason &&
    objections.length + state.comments.length + state.edits.length === 0
  ) {
    return refuse('reason-needed', 'Say what should change: add a comment or make an edit.');
  }
  if (verdict === 'approve') {
    if (hasApproved(state, person)) {
      return events.length > 0
        ? { events }
        : refuse('already-approved', 'You have already approved this text.');
    }
    if (objects)
      return refuse(
        'objection-open',
        'A blocker or major comment cannot go with an approval. Request changes, or lower its severity.',
      );
    if (objections.length > 0) {
      const ids = objections.filter(visible).map((objection) => objection.id);
      const advice = ids.length > 0 ? ` Resolve or waive ${ids.join(', ')} first.` : '';
      return refuse('objection-open', `An objection is still open, so this cannot be approved yet.${advice}`);
    }
    if (!reason && state.request.findings?.some(({ severity }) => severity === 'block')) {
      return refuse('reason-needed', 'A check has blocked this. To approve it all the same, give a reason.');
    }
  }

  const stored = { person, verdict: VERDICTS[verdict], stage: state.stage, at: now, reason, ...via };
  const decided: ReviewEvent = { type: 'decided', actor: person, verdict: stored };
  const ending: ReviewEvent = { type: 'ended', status: stored.verdict, actor: person, reason };
  const following =
    verdict === 'approve' ? afterApproval(evolveAll(state, [decided], now), ending, now) : [ending];
  return { events: [...events, decided, ...following] };
}

function afterApproval(state: ReviewState, ending: ReviewEvent, now: number): ReviewEvent[] {
  if (stageApprovals(state).length < currentStage(state).quorum) return [];
  if (state.stage === state.request.stages.length - 1) return [ending];
  const passed: ReviewEvent[] = [{ type: 'stage-passed' }];
  return [...passed, ...nextRoutes(evolveAll(state, passed, now), now)];
}

function edit(state: ReviewState, person: Person, submitted: Json): ReviewEvent[] | Refusal {
  let content: Json;
  try {
    content = copyJson(submitted, 'The edited text');
  } catch (error) {
    return { code: 'invalid', message: messageOf(error) };
  }
  const current = currentContent(state);
  const edits = deriveEdits(current, content);
  if (edits.length === 0) return [];

  const lock = lockedPaths(state).find((path) => !sameJson(valueAt(current, path), valueAt(content, path)));
  if (lock !== undefined)
    return { code: 'locked', message: `${labelOf(lock)} is locked and cannot be edited.` };
  const reshapes = edits.some(
    ({ op, was, now }) =>
      op === 'set' &&
      (isPlainObject(was) || typeof was !== typeof now || Array.isArray(was) !== Array.isArray(now)),
  );
  if (reshapes)
    return { code: 'invalid', message: 'An edit cannot add or remove a field, or change its type.' };
  if (typeof content === 'string' && content.trim() === '') {
    return { code: 'invalid', message: 'The text cannot be empty. Reject it instead.' };
  }
  return [
    {
      type: 'edited',
      actor: person,
      edits,
      total: deriveEdits(state.request.content, content),
      hash: hashJson(content),
    },
  ];
}
