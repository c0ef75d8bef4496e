import { openStore, readCoreSettings } from '../../app/core-settings.ts';
import { createSettings } from '../../app/settings.ts';
import type { Review } from '../../gate/gate.ts';
import { SILENT } from '../../gate/log.ts';
import { NO_REVIEWER } from '../../web/inbox/plugin.ts';
import { listReviewers } from '../../web/inbox/reviewers.ts';
import { tell } from '../output.ts';

/** A review waits in the inbox whether or not anybody can sign in yet. */
export async function tellOfEmptyInbox({ channel }: Review<unknown>): Promise<void> {
  const settings = readCoreSettings(createSettings({}, process.env));
  // A service adds its first reviewer itself.
  if (channel !== 'inbox' || settings.HUMAN_GATE_URL !== undefined) return;
  const store = await openStore(settings, SILENT);
  try {
    if ((await listReviewers(store.records)).length === 0) tell(NO_REVIEWER);
  } finally {
    await store.close();
  }
}
