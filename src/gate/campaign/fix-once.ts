import type { Desk } from '../channel.ts';
import { describeChanges, type FieldChange } from '../content/feedback/changes.ts';
import type { Person } from '../review/person.ts';
import type { ReviewView } from '../review/view.ts';
import { oneLine } from '../text/reveal.ts';
import { replaceIn, type Replacement } from './replacements.ts';
import { loadShownVersions, saveShownVersions, submitEach, type BatchOutcome } from './shown-versions.ts';
import { waitingFor, type ReviewerScope } from './waiting-for.ts';

const MAX_PREVIEWS = 200;

export interface FixOffer {
  token: string;
  replacements: Replacement[];
  /** Show each one's `changes`. The token edits these and no others. */
  drafts: { view: ReviewView; changes: FieldChange[] }[];
  /** How many more drafts hold the same words. */
  more: number;
}

/** The same replacements in the other drafts that wait for this person. `undefined` when none holds those words. */
export async function offerFix(
  desk: Desk,
  scope: ReviewerScope,
  replacements: Replacement[],
  {
    except = [],
    fits = () => true,
  }: { except?: string[]; fits?: ((drafts: FixOffer['drafts']) => boolean) | undefined } = {},
): Promise<FixOffer | undefined> {
  const fixable = (await waitingFor(desk, scope))
    .map((view) => ({ view, content: replaceIn(view.content, replacements, view.locked) }))
    .filter(({ view, content }) => !except.includes(view.id) && content !== view.content);
  let drafts = fixable
    .slice(0, MAX_PREVIEWS)
    .map(({ view, content }) => ({ view, changes: describeChanges(view.content, content) }));
  while (drafts.length > 0 && !fits(drafts)) drafts = drafts.slice(0, Math.floor(drafts.length / 2));
  if (drafts.length === 0) return undefined;
  const views = drafts.map(({ view }) => view);
  const token = await saveShownVersions(desk, 'fix', scope.person, views, replacements, except);
  return { token, replacements, drafts, more: fixable.length - drafts.length };
}

interface FixOutcome extends BatchOutcome {
  replacements: Replacement[];
  /** The ids of the drafts that must not be offered this fix again. */
  offered: string[];
  /** One of the previewed drafts. */
  member: ReviewView | undefined;
}

/** Saves the previewed changes, or `only` some, as this person's edits. `undefined` for an old or foreign token. */
export async function acceptFix(
  desk: Desk,
  person: Person,
  token: string,
  only?: readonly string[],
): Promise<FixOutcome | undefined> {
  const shown = await loadShownVersions<Replacement[]>(desk, 'fix', person, token);
  if (!shown) return undefined;
  const outcome = await submitEach(desk, person, shown, only, ({ content, locked }, [approver]) =>
    approver
      ? `${oneLine(approver.name, 80)} has approved it meanwhile, and this change would void that.`
      : { content: replaceIn(content, shown.extra, locked) },
  );
  const { extra: replacements, versions, except = [] } = shown;
  const member = versions[0] && (await desk.view(versions[0]));
  return { ...outcome, replacements, member, offered: [...except, ...versions.map(({ id }) => id)] };
}
