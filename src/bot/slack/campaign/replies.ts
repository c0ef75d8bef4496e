import { isCampaignThread } from '../../../channels/slack/campaign/parent.ts';
import { MEMORY, type Thread } from '../../../channels/slack/threads.ts';
import type { Workspace } from '../../../channels/slack/workspace.ts';
import { inWords, whisper } from '../whisper.ts';

const DECIDES_NOTHING =
  "A reply in a campaign's thread decides nothing, and the agent does not get it. Press Review next on the campaign's message.";

/** Whether a reply is in a campaign's thread. Its author is told once that it decides nothing. */
export async function turnAway(workspace: Workspace, place: Thread, user: string): Promise<boolean> {
  if (!(await isCampaignThread(workspace, place))) return false;
  const key = `slack:campaign-hint:${place.channel}:${place.thread}:${user}`;
  if (await workspace.desk.records.put(key, '', { ifAbsent: true, ttl: MEMORY }))
    await whisper(workspace, { user, ...place }, inWords(DECIDES_NOTHING));
  return true;
}
