import type { ModalView } from '@slack/types';
import { cached } from '../../../channels/slack/cache.ts';
import { withRemarks, withWarning } from '../../../channels/slack/campaign/modal.ts';
import { summaryThreads } from '../../../channels/slack/campaign/summary-message.ts';
import { rateLimitWait } from '../../../channels/slack/faults.ts';
import type { SubmittedView } from '../../../channels/slack/forms/form.ts';
import { line, span } from '../../../channels/slack/rich-text.ts';
import { perWorkspace } from '../../../channels/slack/workspace.ts';
import { campaignOf } from '../../../gate/campaign/campaign.ts';
import { messageOf } from '../../../gate/errors.ts';
import { hearThread } from '../catch-up.ts';
import type { QueueSession } from './session.ts';
import { confirmRemarks, unconfirmedRemarks, type ThreadRemark } from './thread-remarks.ts';

/** Events bring replies at once. This read finds those whose event was lost, so it need not run at every press. */
const READ_EVERY = 30_000;
/** More would not fit in a modal's metadata. The rest come with the next press. */
const MOST_AT_ONCE = 15;
const SAID = "Nothing is approved yet. First read what was said in the campaign's thread:";
const UNREAD =
  "Slack asked the gate to slow down, so the campaign's thread could not be checked for objections. Nothing was approved. Try again in half a minute.";

const hearLately = perWorkspace((workspace) =>
  cached(READ_EVERY, async (key) => {
    const [channel = '', thread = ''] = key.split(' ');
    await hearThread(workspace, { channel, thread }, 'first').catch((error: unknown) => {
      if (rateLimitWait(error) !== undefined) throw error;
      workspace.log.warn({ cause: messageOf(error) }, "a campaign's thread could not be read");
    });
  }),
);

/** The same modal under the remarks of the campaign's thread, if this person has any left to confirm. */
export async function holdForThread(
  session: QueueSession,
  form: SubmittedView,
): Promise<ModalView | undefined> {
  const { workspace, desk, scope, state, version } = session;
  const view = !scope.campaign && version && (await desk.view(version));
  const campaign = view ? campaignOf(view) : scope.campaign;
  if (!campaign) return undefined;
  await confirmRemarks(workspace, scope.person.id, state.threadRemarks ?? []);

  const remarks: ThreadRemark[] = [];
  for (const place of await summaryThreads(workspace, campaign)) {
    if (!(await scope.sees?.(place.channel))) continue;
    try {
      await hearLately(workspace)(`${place.channel} ${place.thread}`);
    } catch {
      return withWarning(form, UNREAD);
    }
    remarks.push(...(await unconfirmedRemarks(workspace, place, scope.person.id)));
  }
  const shown = remarks.slice(0, MOST_AT_ONCE);
  if (shown.length === 0) return undefined;
  const paragraphs = shown.map(({ name, text }) => line('💬 ', span(`${name}: `, 'label'), text));
  return withRemarks(form, SAID, paragraphs, { threadRemarks: shown.map(({ id }) => id) });
}
