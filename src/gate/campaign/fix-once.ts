import type { Desk } from '../channel.ts';
import { describeChanges, type FieldChange } from '../content/feedback/changes.ts';
import type { Person } from '../review/person.ts';
import type { ReviewView } from '../review/view.ts';
import { replaceIn, type Replacement } from './replacements.ts';
import { loadShownVersions, saveShownVersions, submitEach, type BatchOutcome } from './shown-versions.ts';
import { waitingFor, type ReviewerScope } from './waiting-for.ts';

export interface FixOffer {
  token: string;
  replacements: Replacement[];
  /** Show each one's `changes`. The token edits these and no others. */
  drafts: { view: ReviewView; changes: FieldChange[] }[];
  /** How many more drafts hold the same words. */
  more: number;
}

/** The same replacements in the other drafts that wait for this person. Nothing when none holds those words. */
export async function offerFix(
  desk: Desk,
  scope: ReviewerScope,
  replacements: Replacement[],
  { limit = 200, except = [] }: { limit?: number; except?: readonly string[] } = {},
): Promise<FixOffer | undefined> {
  if (replacements.length === 0) return undefined;
  const fixable = (await waitingFor(desk, scope))
    .map((view) => ({ view, content: replaceIn(view.content, replacements, view.locked) }))
    .filter(({ view, content }) => !except.includes(view.id) && content !== view.content);
  const drafts = fixable
    .slice(0, limit)
    .map(({ view, content }) => ({ view, changes: describeChanges(view.content, content) }));
  if (drafts.length === 0) return undefined;
  const views = drafts.map(({ view }) => view);
  const token = await saveShownVersions(desk, 'fix', scope.person, views, replacements);
  return { token, replacements, drafts, more: fixable.length - drafts.length };
}

/**
 * Makes the previewed changes, or `only` some, as this person's edits. It approves nothing.
 * Nothing for a token that is old or someone else's.
 */
export async function acceptFix(
  desk: Desk,
  person: Person,
  token: string,
  only?: readonly string[],
): Promise<(BatchOutcome & { replacements: Replacement[] }) | undefined> {
  const shown = await loadShownVersions<Replacement[]>(desk, 'fix', person, token);
  if (!shown) return undefined;
  const outcome = await submitEach(desk, person, shown, only, ({ content, locked }) => ({
    content: replaceIn(content, shown.extra, locked),
  }));
  return { ...outcome, replacements: shown.extra };
}
