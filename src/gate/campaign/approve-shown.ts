import type { Desk } from '../channel.ts';
import { mismatchWarning } from '../content/html/edit-warnings.ts';
import type { Person } from '../review/person.ts';
import type { ReviewView } from '../review/view.ts';
import { oneLine } from '../text/reveal.ts';
import { countOf } from './groups.ts';
import { peerFindings } from './peer-findings.ts';
import { asideChecker } from './set-aside.ts';
import {
  leaveOut,
  loadShownVersions,
  saveShownVersions,
  submitEach,
  type BatchOutcome,
  type LeftOut,
} from './shown-versions.ts';
import { eachWaiting, groupsFor, remarksToConfirm, waitingFor, type ReviewerScope } from './waiting-for.ts';

export const MAX_LISTED = 200;
const SET_ASIDE = 'You set it aside.';

export interface BatchOffer {
  token: string;
  /** Show every word of these. The token approves them and no others. */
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
  if (finding) return finding.detail;
  if (view.comments.some(({ open }) => open)) return 'An objection is still open.';
  if (view.attachments.some(({ bytes }) => !bytes)) return 'It has an attachment that nobody can open here.';
  return mismatchWarning(view.original, view.content);
}

/** Given the drafts that could be listed, gives those that the channel has room to show in full. */
export type PickListed = (views: ReviewView[]) => ReviewView[];

/** The ids of all the drafts that waited when a list was drawn. `null` if it stopped short, so that new ones simply join a later list. */
type Known = string[] | null;

/** One list of drafts to approve together. */
export async function offerBatch(
  desk: Desk,
  scope: ReviewerScope,
  pick: PickListed = (views) => views,
): Promise<BatchOffer> {
  const groups = await groupsFor(desk, scope);
  const withFindings = peerFindings(desk, scope);
  const isAside = await asideChecker(desk, scope);
  const listable: ReviewView[] = [];
  const leftOut: LeftOut[] = [];
  let isWhole = true;
  for await (const view of eachWaiting(desk, scope, groups)) {
    isWhole = listable.length < MAX_LISTED;
    if (!isWhole) break;
    const reason = whyNotInBatch(await withFindings(view), scope.person);
    if (reason) leftOut.push(leaveOut(view, reason));
    else if (await isAside(view.id)) leftOut.push({ ...leaveOut(view, SET_ASIDE), setAside: true });
    else listable.push(view);
  }
  const drafts = pick(listable);
  const known: Known = isWhole ? [...listable, ...leftOut].map(({ id }) => id) : null;
  const token = await saveShownVersions(desk, 'approve', scope.person, drafts, known);
  const unread = isWhole ? 0 : Math.max(countOf(groups) - listable.length - leftOut.length, 1);
  return { token, drafts, leftOut, more: listable.length - drafts.length + unread };
}

/** Approves the versions behind a token, or `only` some of them. `undefined` for a token that is old or someone else's. */
export async function approveShown(
  desk: Desk,
  scope: ReviewerScope,
  token: string,
  only?: readonly string[],
): Promise<BatchOutcome | undefined> {
  const shown = await loadShownVersions<Known>(desk, 'approve', scope.person, token);
  if (!shown) return undefined;
  // An old page may still have a draft ticked that was set aside since, or whose duplicate has just arrived.
  const isAside = await asideChecker(desk, scope);
  const withFindings = peerFindings(desk, scope);
  const { done, leftOut } = await submitEach(
    desk,
    scope.person,
    shown,
    only,
    async (view) =>
      ((await isAside(view.id)) ? SET_ASIDE : whyNotInBatch(await withFindings(view), scope.person)) ?? {
        verdict: 'approve',
        confirms: [],
      },
  );
  if (!shown.extra) return { done, leftOut };
  const known = new Set(shown.extra);
  const arrived = (await waitingFor(desk, scope))
    .filter(({ id }) => !known.has(id))
    .map((view) => leaveOut(view, 'It arrived after this list was shown.'));
  return { done, leftOut: [...leftOut, ...arrived] };
}
