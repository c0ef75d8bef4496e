import { randomBytes } from 'node:crypto';
import type { ModalView } from '@slack/types';
import { draftModal, linkLabel } from '../../../channels/slack/campaign/draft-modal.ts';
import { fixModal } from '../../../channels/slack/campaign/fix-modal.ts';
import { startList } from '../../../channels/slack/campaign/list-modal.ts';
import { draftsIn, hasRoomFor, modalOf } from '../../../channels/slack/campaign/modal.ts';
import { pageLink } from '../../../channels/slack/campaign/page-link.ts';
import { refresh } from '../../../channels/slack/campaign/summary-message.ts';
import { heading, line, richText, span, type Paragraph } from '../../../channels/slack/rich-text.ts';
import { readVersionRef, writeVersionRef } from '../../../channels/slack/version-ref.ts';
import { offerBatch } from '../../../gate/campaign/approve-shown.ts';
import { campaignOf } from '../../../gate/campaign/campaign.ts';
import { loadDifferences } from '../../../gate/campaign/differences.ts';
import { offerFix } from '../../../gate/campaign/fix-once.ts';
import { nextDraft } from '../../../gate/campaign/queue.ts';
import type { Replacement } from '../../../gate/campaign/replacements.ts';
import { waitingFor } from '../../../gate/campaign/waiting-for.ts';
import type { ReviewView } from '../../../gate/review/view.ts';
import type { QueueSession } from './session.ts';

const MOST_FIXES = 200;
/** A view's metadata holds 3,000 characters. */
const MOST_ASIDE = 40;

const remark = (words: string): Paragraph => line(span(words, 'aside'));

async function showDraft(
  { workspace, scope, queue }: QueueSession,
  view: ReviewView,
  left: number,
  notice: Paragraph[],
): Promise<ModalView> {
  const compare = await loadDifferences(workspace.desk, { ...scope, campaign: campaignOf(view) });
  const label = linkLabel(view);
  const link = label === undefined ? undefined : await pageLink(workspace, view, scope.person, label);
  // There is always a line above the draft, so that its buttons stay under the pointer.
  const above = notice.length > 0 ? notice : [remark('Each answer brings up the next draft.')];
  const screen = draftModal({ view, compared: compare(view), left, link, notice: above });
  return modalOf(screen, { ...queue, ticket: writeVersionRef(queue.store, view) });
}

function showEnd({ workspace, scope, queue }: QueueSession, left: number, notice: Paragraph[]): ModalView {
  const { campaign } = scope;
  // The message that was pressed may have been out of date.
  if (left === 0 && campaign && queue.channel)
    void refresh(workspace, { campaign, channel: queue.channel }).catch(() => {});
  const words =
    left === 0
      ? heading(`Nothing ${campaign ? 'in this campaign ' : ''}waits for you.`)
      : line(`${draftsIn(left)} left, which you have just skipped or someone else has open.`);
  const submit = left > 0 ? 'Look again' : undefined;
  return modalOf(
    {
      kind: 'onward',
      title: left > 0 ? 'Nearly done' : 'All done',
      submit,
      notice,
      blocks: richText([words]),
    },
    queue,
  );
}

export async function showNext(
  session: QueueSession,
  notice: Paragraph[] = [],
  skip?: string,
): Promise<ModalView> {
  const { view, left, again } = await nextDraft(session.workspace.desk, session.scope, skip);
  if (!view) return showEnd(session, left, notice);
  return showDraft(
    session,
    view,
    left,
    again ? [...notice, remark('You skipped this one earlier.')] : notice,
  );
}

/** The draft that the pass names, as it is now. When there is none, or it no longer waits, the next. */
export async function showNamed(session: QueueSession, notice: Paragraph[] = []): Promise<ModalView> {
  const id = readVersionRef(session.state.ticket)?.id;
  const waiting = id ? await waitingFor(session.workspace.desk, session.scope) : [];
  const view = waiting.find((one) => one.id === id);
  return view ? showDraft(session, view, waiting.length, notice) : showNext(session, notice);
}

/** The next drafts that can be approved together. When only others are left, those come one at a time. */
export async function showList(
  session: QueueSession,
  notice: Paragraph[] = [],
  aside: string[] = [],
): Promise<ModalView> {
  const { workspace, scope, queue } = session;
  const list = startList(await loadDifferences(workspace.desk, scope), randomBytes(6).toString('hex'));
  const offer = await offerBatch(workspace.desk, scope, {
    fits: (view) => !aside.includes(view.id) && list.add(view),
  });
  if (offer.drafts.length === 0) return showNext(session, notice);
  return modalOf(list.screen(offer, notice), {
    ...queue,
    token: offer.token,
    aside: aside.slice(-MOST_ASIDE),
  });
}

/** Offers the replacements in as many other drafts of the campaign as one screen can preview. Nothing if none has them. */
export async function showFix(
  session: QueueSession,
  edited: ReviewView,
  replacements: Replacement[],
  notice: Paragraph[],
): Promise<ModalView | undefined> {
  const { workspace, scope, queue } = session;
  const campaign = campaignOf(edited);
  for (let limit = MOST_FIXES; campaign && limit >= 1; limit = Math.floor(limit / 2)) {
    const offer = await offerFix(workspace.desk, { ...scope, campaign }, replacements, {
      limit,
      except: [edited.id],
    });
    if (!offer) break;
    const screen = fixModal(offer, notice);
    if (hasRoomFor(screen.blocks))
      return modalOf(screen, {
        ...queue,
        token: offer.token,
        ...(offer.more > 0 && { ticket: writeVersionRef(queue.store, edited) }),
      });
    limit = offer.drafts.length;
  }
  return undefined;
}
