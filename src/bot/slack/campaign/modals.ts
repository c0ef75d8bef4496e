import { randomBytes } from 'node:crypto';
import type { ModalView } from '@slack/types';
import { draftScreen, linkLabel } from '../../../channels/slack/campaign/draft-modal.ts';
import { fixScreen } from '../../../channels/slack/campaign/fix-modal.ts';
import { startList } from '../../../channels/slack/campaign/list-modal.ts';
import { draftsIn, hasRoomFor, modalOf } from '../../../channels/slack/campaign/modal.ts';
import { pageLink } from '../../../channels/slack/campaign/page-link.ts';
import { refresh } from '../../../channels/slack/campaign/summary-message.ts';
import { heading, line, richText, span, type Passage } from '../../../channels/slack/rich-text.ts';
import { readTicket, ticketFor } from '../../../channels/slack/version-ref.ts';
import { offerBatch } from '../../../gate/campaign/approve-shown.ts';
import { campaignOf } from '../../../gate/campaign/campaign.ts';
import { loadDifferences } from '../../../gate/campaign/differences.ts';
import { offerFix } from '../../../gate/campaign/fix-once.ts';
import { nextDraft } from '../../../gate/campaign/queue.ts';
import type { Replacement } from '../../../gate/campaign/replacements.ts';
import { waitingFor } from '../../../gate/campaign/waiting-for.ts';
import type { ReviewView } from '../../../gate/review/view.ts';
import type { Sitting } from './session.ts';

const MOST_FIXES = 200;
/** A view's metadata holds 3,000 characters. */
const MOST_ASIDE = 40;

const remark = (words: string): Passage => line(span(words, 'aside'));

async function showDraft(
  { workspace, scope, queue }: Sitting,
  view: ReviewView,
  left: number,
  news: Passage[],
): Promise<ModalView> {
  const compare = await loadDifferences(workspace.desk, { ...scope, campaign: campaignOf(view) });
  const label = linkLabel(view);
  const link = label === undefined ? undefined : await pageLink(workspace, view, scope.person, label);
  // There is always a line above the draft, so that its buttons stay under the pointer.
  const above = news.length > 0 ? news : [remark('Each answer brings up the next draft.')];
  const screen = draftScreen({ view, compared: compare(view), left, link, news: above });
  return modalOf(screen, { ...queue, ticket: ticketFor(queue.store, view) });
}

function showEnd({ workspace, scope, queue }: Sitting, left: number, news: Passage[]): ModalView {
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
    { kind: 'onward', title: left > 0 ? 'Nearly done' : 'All done', submit, news, blocks: richText([words]) },
    queue,
  );
}

export async function showNext(sitting: Sitting, news: Passage[] = [], skip?: string): Promise<ModalView> {
  const { view, left, again } = await nextDraft(sitting.workspace.desk, sitting.scope, skip);
  if (!view) return showEnd(sitting, left, news);
  return showDraft(sitting, view, left, again ? [...news, remark('You skipped this one earlier.')] : news);
}

/** The draft that the pass names, as it is now. When there is none, or it no longer waits, the next. */
export async function showNamed(sitting: Sitting, news: Passage[] = []): Promise<ModalView> {
  const id = readTicket(sitting.pass.ticket)?.id;
  const waiting = id ? await waitingFor(sitting.workspace.desk, sitting.scope) : [];
  const view = waiting.find((one) => one.id === id);
  return view ? showDraft(sitting, view, waiting.length, news) : showNext(sitting, news);
}

/** The next drafts that can be approved together. When only others are left, those come one at a time. */
export async function showList(
  sitting: Sitting,
  news: Passage[] = [],
  aside: string[] = [],
): Promise<ModalView> {
  const { workspace, scope, queue } = sitting;
  const list = startList(await loadDifferences(workspace.desk, scope), randomBytes(6).toString('hex'));
  const offer = await offerBatch(workspace.desk, scope, {
    fits: (view) => !aside.includes(view.id) && list.add(view),
  });
  if (offer.drafts.length === 0) return showNext(sitting, news);
  return modalOf(list.screen(offer, news), { ...queue, token: offer.token, aside: aside.slice(-MOST_ASIDE) });
}

/** Offers the replacements in as many other drafts of the campaign as one screen can preview. Nothing if none has them. */
export async function showFix(
  sitting: Sitting,
  edited: ReviewView,
  replacements: Replacement[],
  news: Passage[],
): Promise<ModalView | undefined> {
  const { workspace, scope, queue } = sitting;
  const campaign = campaignOf(edited);
  for (let limit = MOST_FIXES; campaign && limit >= 1; limit = Math.floor(limit / 2)) {
    const offer = await offerFix(workspace.desk, { ...scope, campaign }, replacements, {
      limit,
      except: [edited.id],
    });
    if (!offer) break;
    const screen = fixScreen(offer, news);
    if (hasRoomFor(screen.blocks))
      return modalOf(screen, {
        ...queue,
        token: offer.token,
        ...(offer.more > 0 && { ticket: ticketFor(queue.store, edited) }),
      });
    limit = offer.drafts.length;
  }
  return undefined;
}
