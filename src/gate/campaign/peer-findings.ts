import type { Desk } from '../channel.ts';
import type { Finding } from '../gate.ts';
import type { ReviewView } from '../review/view.ts';
import { counted } from '../text/format.ts';
import { oneLine } from '../text/reveal.ts';
import { addressees } from './addressees.ts';
import type { Campaign } from './campaign.ts';
import { oldWordsFinder, stillSays } from './old-words.ts';
import { draftsWith, loadFixes, SAMPLE_SIZE } from './peers.ts';
import { greetedName, isInAddress, stuckName } from './stuck-name.ts';
import type { ReviewerScope } from './waiting-for.ts';

/** Beyond this, a recipient's other drafts are not counted. */
const MAX_TWINS = 10;
const MAX_DUPLICATES = 3;

type CampaignScope = ReviewerScope & { campaign: Campaign };

/** Drafts from one template share a title, so their recipient tells them apart. */
export function draftName({ title, content, recipients }: ReviewView): string {
  const [to] = addressees(content, recipients);
  return to ? `${to} · ${title}` : title;
}

async function duplicates(desk: Desk, scope: CampaignScope, id: string, to: string[]): Promise<string[]> {
  const found: string[] = [];
  for (const recipient of to) {
    const twins: ReviewView[] = [];
    // In this order, so that a twin which is approved meanwhile is not missed.
    for (const status of ['pending', 'approved'] as const)
      twins.push(...(await draftsWith(desk, scope, { recipient, status }, MAX_TWINS + 2)));
    const others = new Set(twins.flatMap((twin) => (twin.id === id ? [] : twin.id)));
    if (others.size === 0) continue;
    const count =
      others.size > MAX_TWINS ? `over ${MAX_TWINS} other drafts` : counted(others.size, 'other draft');
    const approved = twins.some(({ status }) => status === 'approved') ? ' One is approved already.' : '';
    const detail = `Duplicate recipient: ${recipient} also gets ${count} of this campaign.${approved}`;
    if (found.push(detail) === MAX_DUPLICATES) break;
  }
  return found;
}

/** Judged by the drafts as they came, so that correcting half of them does not clear the rest. */
async function isStuck(desk: Desk, scope: CampaignScope, name: string): Promise<boolean> {
  const { name: campaign, owner } = scope.campaign;
  const count = (greeting: string | true): Promise<number> =>
    desk.count({ campaign, owner, trait: { greeting } });
  const own = await count(name);
  if (own < 2) return false;
  const all = await count(true);
  if (all > SAMPLE_SIZE && own <= all / 2) return false;
  // The counts have shown that most of a large campaign greets this name. A sample shows whether it is their own.
  const drafts = await draftsWith(desk, scope, { greeting: all > SAMPLE_SIZE ? name : true }, SAMPLE_SIZE);
  const addressed = drafts.map(({ original, recipients }) => ({
    content: original,
    to: addressees(original, recipients),
  }));
  return stuckName(addressed) === name;
}

/**
 * Gives a function that adds to a draft's findings the faults which show only beside the campaign's other drafts, so
 * that every screen draws them alike. The store's indexes find those drafts, however large the campaign is.
 */
export function peerFindings(
  desk: Desk,
  { campaign, ...rest }: ReviewerScope,
): (view: ReviewView) => Promise<ReviewView> {
  if (!campaign) return async (view) => view;
  const scope = { ...rest, campaign };
  const stuck = new Map<string, Promise<boolean>>();
  let oldWords: Promise<ReturnType<typeof oldWordsFinder>> | undefined;

  async function sameGreeting(name: string | undefined, to: string[]): Promise<string[]> {
    if (name === undefined || isInAddress(name, to)) return [];
    if (!stuck.has(name)) stuck.set(name, isStuck(desk, scope, name));
    return (await stuck.get(name))
      ? [`Most drafts of this campaign greet “${oneLine(name, 60)}”, whoever they go to.`]
      : [];
  }

  return async (view) => {
    const { id, content, recipients, open } = view;
    if (!open) return view;
    const to = addressees(content, recipients);
    const findOldWords = await (oldWords ??= loadFixes(desk, scope).then(oldWordsFinder));
    const details = {
      'content.duplicate_recipient': await duplicates(desk, scope, id, to),
      'content.same_greeting': await sameGreeting(greetedName(content), to),
      'content.old_words': findOldWords(content).map(stillSays),
    };
    const found = Object.entries(details).flatMap(([code, texts]) =>
      texts.map((detail): Finding => ({ code, severity: 'warn', detail })),
    );
    return found.length > 0 ? { ...view, findings: [...found, ...view.findings] } : view;
  };
}
