import { NO_REVIEWER } from '../channels/inbox/channel.ts';
import { listReviewers } from '../channels/inbox/reviewers.ts';
import { SILENT } from '../gate/log.ts';
import { readCoreSettings } from './core-settings.ts';
import { openStore } from './open-store.ts';
import { createSettings } from './settings.ts';

/** A step returns before delivery is tried, so its caller would otherwise learn of this only when the review fails. */
export async function warnOfEmptyInbox(): Promise<string | undefined> {
  const settings = readCoreSettings(createSettings({}, process.env));
  // A service adds its first reviewer itself.
  if (settings.HUMAN_GATE_URL !== undefined) return undefined;
  const store = await openStore(settings, SILENT);
  try {
    if ((await listReviewers(store.records)).length > 0) return undefined;
  } finally {
    await store.close();
  }
  const seconds = settings.HUMAN_GATE_DELIVERY_WINDOW / 1000;
  return `${NO_REVIEWER}\nWithout one, this review fails as channel-unreachable once delivery has been tried for ${seconds} s.`;
}
