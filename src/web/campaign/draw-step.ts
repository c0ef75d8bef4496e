import type { Context } from 'hono';
import { differencesFrom } from '../../gate/campaign/differences.ts';
import { recordDrawn } from '../../gate/campaign/double-press.ts';
import type { Step } from '../../gate/campaign/flow.ts';
import { loadPeers } from '../../gate/campaign/peers.ts';
import type { WebPage } from '../layout.ts';
import { markup } from '../markup/markup.ts';
import { show } from '../respond.ts';
import { fixOfferPage } from './fix.ts';
import { listPage } from './list.ts';
import { campaignPage, endPage, outcomeMessage, type CampaignSession } from './pages.ts';

/** Answers a request with a step of the campaign flow: a page, or a redirect to a draft's own page. */
export async function drawStep(context: Context, session: CampaignSession, step: Step): Promise<Response> {
  const { desk, scope, home } = session;
  const { outcome } = step;
  const message = outcome && outcomeMessage(session, outcome);
  const draw = (page: WebPage): Response => show(context, page, outcome?.kind === 'refused' ? 409 : 200);
  if (step.kind === 'end') return draw(endPage(session, step.progress, message));
  if (step.kind !== 'draft') {
    const page =
      step.kind === 'fix'
        ? fixOfferPage(session, step.offer, message)
        : listPage(session, step, message, differencesFrom(await loadPeers(desk, scope)));
    if (outcome) await recordDrawn(desk, scope.person, step.offer.token);
    return draw(page);
  }
  const url = `${home}/reviews/${step.view.id}`;
  if (!outcome) return context.redirect(url, 303);
  if (outcome.kind === 'answered') return context.redirect(`${url}?decided=${outcome.view.id}`, 303);
  if (outcome.kind === 'fixed' && outcome.leftOut.length === 0)
    return context.redirect(`${url}?fixed=${outcome.count}`, 303);
  // The reasons do not fit in a redirect, so they get a page of their own.
  const title = 'Some drafts were not changed';
  const goOn = markup`<p><a class="button" href="${home}/next" data-key="n">Go on</a></p>`;
  return draw(campaignPage(session, title, [markup`<h1>${title}</h1>`, message, goOn]));
}
