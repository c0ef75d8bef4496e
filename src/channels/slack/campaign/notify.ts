import { sha256 } from '../../../gate/content/json.ts';
import type { ReviewView } from '../../../gate/review/view.ts';
import { campaignTitle } from '../../../present/campaign.ts';
import { mentionsOf } from '../card/sections.ts';
import { isUserId } from '../people.ts';
import { postOnce } from '../post-once.ts';
import { localTime, markup } from '../text.ts';
import type { Thread } from '../threads.ts';
import type { Workspace } from '../workspace.ts';
import { withSharedLock } from './locks.ts';

const HOUR = 3_600_000;
const MADE = 'made';

/** An edit of the campaign's message notifies nobody, so these replies do. Each goes to the same people once in `quiet`. */
const NOTICES = {
  arrival: { quiet: 4 * HOUR, words: 'new drafts are waiting in this campaign' },
  reminder: { quiet: HOUR, words: 'drafts in this campaign still need a decision' },
};
type Kind = keyof typeof NOTICES;

function keyOf(kind: Kind, { channel, thread }: Thread, { awaited }: ReviewView): string {
  return `slack:campaign-${kind}:${channel}:${thread}:${sha256(mentionsOf(awaited, 100)).slice(0, 16)}`;
}

/** Records that these drafts' approvers were notified, as a newly posted message mentions them itself. */
export async function markNotified({ desk }: Workspace, thread: Thread, views: ReviewView[]): Promise<void> {
  for (const key of new Set(views.map((view) => keyOf('arrival', thread, view))))
    await desk.records.put(key, MADE, { ttl: NOTICES.arrival.quiet });
}

/** Lets the next draft that arrives notify these drafts' approvers, even within the quiet period. */
export async function clearNotified({ desk }: Workspace, thread: Thread, views: ReviewView[]): Promise<void> {
  for (const key of new Set(views.map((view) => keyOf('arrival', thread, view))))
    await desk.records.delete(key);
}

export async function notify(
  workspace: Workspace,
  kind: Kind,
  thread: Thread,
  view: ReviewView,
): Promise<void> {
  const { records } = workspace.desk;
  const { quiet, words } = NOTICES[kind];
  const key = keyOf(kind, thread, view);
  if ((await records.get(key)) === MADE) return;

  await withSharedLock(workspace, key, async () => {
    await records.put(key, String(Date.now()), { ifAbsent: true, ttl: quiet });
    const since = await records.get(key);
    if (since === MADE) return;
    const mentions = mentionsOf(view.awaited, 100);
    const sentence = mentions ? `${mentions}, ${words}` : words.replace(/^./, (first) => first.toUpperCase());
    const due =
      kind === 'reminder' && view.deadline !== null ? ` One expires ${localTime(view.deadline)}.` : '';
    // With nobody to mention, a reply would reach only those who already follow the thread.
    const broadcast = mentions === '' && !isUserId(view.address);
    await postOnce(
      workspace,
      { ...thread, key: `${key}:${since}`, owner: view.owner, broadcast },
      {
        text: `Waiting for review. ${campaignTitle(view.campaign ?? '', view.outside)}`,
        blocks: [
          { type: 'section', text: markup(`🔔 ${sentence}.${due} Press *Review next* on its message.`) },
        ],
      },
    );
    await records.put(key, MADE, { ttl: quiet });
  });
}
