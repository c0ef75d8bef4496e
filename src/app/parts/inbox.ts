import type { Records } from '../../gate/store.ts';
import { counted } from '../../gate/text/format.ts';
import { createInboxChannel, NO_REVIEWER } from '../../web/inbox/channel.ts';
import { addReviewer, isReviewerName, listReviewers, type InboxReviewer } from '../../web/inbox/reviewers.ts';
import { createSignIns, signInLink } from '../../web/inbox/sign-ins.ts';
import type { CreatePart } from '../part.ts';

/** Once in a store's life, so that revoking everyone is not undone by a restart. */
async function addFirstReviewer(records: Records): Promise<InboxReviewer | undefined> {
  const firstStart = await records.put('inbox:started', 'true', { ifAbsent: true });
  if (!firstStart || (await listReviewers(records)).length > 0) return undefined;
  const user = process.env['USER'] ?? process.env['USERNAME'] ?? '';
  return (await addReviewer(records, isReviewerName(user) && user !== 'root' ? user : 'admin')).reviewer;
}

export const createPart: CreatePart = ({ desk, core, coreSettings, reviewsFor }) => ({
  channel: createInboxChannel(desk),

  async routes() {
    const { Hono } = await import('hono');
    const { basePathOf } = await import('../../web/link-routes.ts');
    const { inboxRoutes } = await import('../../web/inbox/routes.ts');
    const site = { desk, log: core.log, publicUrl: coreSettings.HUMAN_GATE_PUBLIC_URL };
    const inbox = await inboxRoutes(
      site,
      createSignIns(desk.records),
      coreSettings.HUMAN_GATE_HOST,
      reviewsFor({}).list,
    );
    // The bare URL is the one that `serve` ends on and that people type.
    return new Hono().get('/', (context) => context.redirect(`${basePathOf(site)}/inbox`)).route('/', inbox);
  },

  // The first reviewer is made here, where their link is sure to be printed.
  async banner() {
    const first = await addFirstReviewer(desk.records);
    // After `npm start` in a clone, the command is not on the PATH.
    const command = process.env['npm_command'] ? 'npx human-gate' : 'human-gate';
    return [
      '',
      `Inbox: ${await desk.publicUrl()}/inbox`,
      ...(first
        ? [`  Sign in as ${first.name} (the link works once): ${await signInLink(desk, first)}`]
        : [`  A new sign-in link: ${command} reviewer link NAME (reviewer list shows the names)`]),
      `  Add a reviewer: ${command} reviewer add NAME`,
    ];
  },

  async check() {
    const { length } = await listReviewers(desk.records);
    const detail = length > 0 ? `${counted(length, 'reviewer')}.` : NO_REVIEWER;
    return [{ name: 'Inbox', status: length > 0 ? 'ok' : 'warn', detail }];
  },
});
