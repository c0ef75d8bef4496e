import { sha256 } from '../../../gate/content/json.ts';
import { RECORD_TTL } from '../../../gate/records.ts';
import type { ReviewView } from '../../../gate/review/view.ts';
import { noticesOf, type Notice } from '../../../present/notices.ts';
import { mentionsOf } from '../card/sections.ts';
import { noticeKey, postNotices } from '../notices.ts';
import type { Thread } from '../threads.ts';
import type { Workspace } from '../workspace.ts';

const HOUR = 3_600_000;
const MOST_AN_HOUR = 3;

/** One fix or one dead mail server causes these for every draft at once. The other kinds are each someone's own words. */
const IN_BULK: Partial<Record<Notice['kind'], string>> = {
  lapsed: 'More approvals in this campaign no longer count. Those drafts are back under Review next.',
  action: 'More approved drafts of this campaign failed, or have an unknown result.',
  bounce: 'More drafts of this campaign could not be delivered elsewhere.',
};

/** Posts a draft's notices in its campaign's thread. Of those that come in bulk, a few an hour stand for the rest. */
export async function postCampaignNotices(
  workspace: Workspace,
  thread: Thread,
  view: ReviewView,
): Promise<void> {
  for (const notice of noticesOf(view)) {
    if (await repeatsAnother(workspace, thread, view, notice)) continue;
    const more = IN_BULK[notice.kind];
    const place = more ? await placeInHour(workspace, thread, view, notice) : 0;
    if (place > MOST_AN_HOUR) continue;
    const last = `${notice.text} ${more} They are not posted one by one for the next hour.`;
    await postNotices(workspace, thread, view, [place === MOST_AN_HOUR ? { ...notice, text: last } : notice]);
  }
}

/** A reply to a digest is a remark on every draft, and the thread needs it once. */
async function repeatsAnother(
  { desk: { records } }: Workspace,
  { channel, thread }: Thread,
  view: ReviewView,
  notice: Notice,
): Promise<boolean> {
  if (notice.kind !== 'words' || notice.notes[0]?.label !== 'remark') return false;
  const words = sha256(JSON.stringify([notice.text, notice.notes.map(({ text }) => text)]));
  const [slot, key] = [`slack:campaign-words:${channel}:${thread}:${words}`, noticeKey(view, notice)];
  await records.put(slot, key, { ifAbsent: true, ttl: RECORD_TTL });
  return (await records.get(slot)) !== key;
}

/** How many notices of this kind, for these people, came before it within the hour. A retry gets the same answer. */
async function placeInHour(
  { desk: { records } }: Workspace,
  { channel, thread }: Thread,
  view: ReviewView,
  notice: Notice,
): Promise<number> {
  const key = `slack:campaign-notice:${noticeKey(view, notice)}`;
  const known = await records.get(key);
  if (known !== undefined) return Number(known);

  const people = sha256(mentionsOf(notice.to, 100)).slice(0, 16);
  let place = 0;
  for (; place <= MOST_AN_HOUR; place++) {
    const slot = `slack:campaign-notices:${channel}:${thread}:${notice.kind}:${people}:${place}`;
    await records.put(slot, key, { ifAbsent: true, ttl: HOUR });
    if ((await records.get(slot)) === key) break;
  }
  await records.put(key, String(place), { ttl: RECORD_TTL });
  return place;
}
