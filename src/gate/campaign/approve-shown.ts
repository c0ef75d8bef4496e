import type { Desk } from '../channel.ts';
import { mismatchWarning } from '../content/html/edit-warnings.ts';
import type { Person } from '../review/person.ts';
import type { ReviewView } from '../review/view.ts';
import { oneLine } from '../text/reveal.ts';
import {
  loadShownVersions,
  saveShownVersions,
  submitEach,
  type BatchOutcome,
  type LeftOut,
} from './shown-versions.ts';
import { remarksToConfirm, waitingFor, type ReviewerScope } from './waiting-for.ts';

export interface BatchOffer {
  token: string;
  /** Show each of these whole. The token approves them and no others. */
  drafts: ReviewView[];
  /** Waiting drafts that have to be answered one at a time. */
  leftOut: LeftOut[];
  /** How many more could follow in later lists. */
  more: number;
}

/** Why a draft cannot be approved along with others, or `undefined` when it can. */
function whyNotInBatch(view: ReviewView, person: Person): string | undefined {
  const [unread] = remarksToConfirm(view, person);
  const remark = view.comments.find(({ id }) => id === unread);
  if (remark) return `It has a remark to read first. ${oneLine(remark.by, 80)}: ${oneLine(remark.text, 200)}`;
  // Every outreach draft has an outside recipient, and the list shows the recipients.
  const finding = view.findings.find(
    ({ code, severity }) => code !== 'content.outside_recipient' || severity === 'block',
  );
  if (finding) return `It has a finding. ${finding.detail}`;
  if (view.comments.some(({ open }) => open)) return 'An objection is still open.';
  if (view.attachments.some(({ bytes }) => !bytes)) return 'It has an attachment that nobody can open here.';
  return mismatchWarning(view.original, view.content);
}

interface BatchOptions {
  limit?: number;
  /** Called for each draft in order. Says whether there is room to show it whole. */
  fits?: ((view: ReviewView) => boolean) | undefined;
  /** The ids of the drafts that the person took off earlier lists. */
  setAside?: string[];
}

/** One list of drafts to approve together. */
export async function offerBatch(
  desk: Desk,
  scope: ReviewerScope,
  { limit = 20, fits = () => true, setAside = [] }: BatchOptions = {},
): Promise<BatchOffer> {
  const waiting = await waitingFor(desk, scope);
  const drafts: ReviewView[] = [];
  const leftOut: LeftOut[] = [];
  for (const view of waiting) {
    if (drafts.length === limit) break;
    const reason = setAside.includes(view.id) ? 'You set it aside.' : whyNotInBatch(view, scope.person);
    if (reason) leftOut.push({ id: view.id, title: view.title, reason });
    else if (fits(view)) drafts.push(view);
  }
  const known = waiting.map(({ id }) => id);
  const token = await saveShownVersions(desk, 'approve', scope.person, drafts, known);
  return { token, drafts, leftOut, more: waiting.length - drafts.length - leftOut.length };
}

/** Approves the versions behind a token, or `only` some of them. `undefined` for a token that is old or someone else's. */
export async function approveShown(
  desk: Desk,
  scope: ReviewerScope,
  token: string,
  only?: readonly string[],
): Promise<BatchOutcome | undefined> {
  const shown = await loadShownVersions<string[]>(desk, 'approve', scope.person, token);
  if (!shown) return undefined;
  const { done, leftOut } = await submitEach(
    desk,
    scope.person,
    shown,
    only,
    (view) => whyNotInBatch(view, scope.person) ?? { verdict: 'approve', confirms: [] },
  );
  const known = new Set(shown.extra);
  const arrived = (await waitingFor(desk, scope))
    .filter(({ id }) => !known.has(id))
    .map(({ id, title }) => ({ id, title, reason: 'It arrived after this list was shown.' }));
  return { done, leftOut: [...leftOut, ...arrived] };
}
