import { Hono, type Context, type Handler } from 'hono';
import { campaignKey, campaignOf } from '../../gate/campaign/campaign.ts';
import { loadDifferences } from '../../gate/campaign/differences.ts';
import {
  afterAnswer,
  applyFix,
  approveList,
  draftStep,
  listStep,
  recordAnswer,
  type Step,
  type StepOutcome,
  type Ticks,
} from '../../gate/campaign/flow.ts';
import { trackProgress } from '../../gate/campaign/progress.ts';
import type { Desk } from '../../gate/channel.ts';
import { isReviewId } from '../../gate/review/id.ts';
import type { ReviewView } from '../../gate/review/view.ts';
import { findDelivery, reviewId } from '../inbox/find-reviews.ts';
import type { WebPage } from '../layout.ts';
import { markup } from '../markup/markup.ts';
import { behind, postedBy, show, showNotFound } from '../respond.ts';
import { reviewRoutes, type Visit } from '../review/routes.ts';
import { fixOfferPage } from './fix.ts';
import { listPage } from './list.ts';
import { campaignPage, endPage, outcomeMessage, progressBar, type CampaignSession } from './pages.ts';

const MAX_SHOWN = 200;

type GetStep = (context: Context, session: CampaignSession) => Promise<Step>;

/** One person's drafts in one campaign: one at a time, as a list, and the same fix in many. Only a POST changes one. */
export function campaignRoutes(
  desk: Desk,
  authenticate: (context: Context) => Promise<CampaignSession | Response>,
): Hono {
  const inSession = behind(authenticate);

  /** Any other review, be it another reviewer's or another campaign's, does not exist here. */
  async function ownDraft(
    { scope }: CampaignSession,
    id: string | undefined,
  ): Promise<ReviewView | undefined> {
    const view = await findDelivery(
      desk,
      id,
      async (delivery) => !delivery.abandoned && delivery.role !== 'notice' && scope.sees(delivery.address),
    );
    const campaign = view && campaignOf(view);
    return campaign && scope.campaign && campaignKey(campaign) === campaignKey(scope.campaign)
      ? view
      : undefined;
  }

  /** The outcome that a redirect carried here in its query string. */
  async function outcomeIn(context: Context, session: CampaignSession): Promise<StepOutcome | undefined> {
    const view = await ownDraft(session, context.req.query('decided'));
    if (view) return { kind: 'answered', view };
    const count = Number(/^\d{1,5}$/.exec(context.req.query('fixed') ?? '')?.[0] ?? 0);
    return count > 0 ? { kind: 'fixed', count, leftOut: [] } : undefined;
  }

  async function visit(context: Context, session: CampaignSession): Promise<Visit | Response> {
    const { scope, home, bar, csrf } = session;
    const view = await ownDraft(session, context.req.param('id'));
    if (!view) {
      const advice = markup`None of your drafts has this address. <a href="${home}/next">Go to the next one.</a>`;
      return showNotFound(context, advice);
    }
    return {
      view,
      person: scope.person,
      current: true,
      url: `${home}/reviews/${view.id}`,
      async onward(after) {
        const edit = await recordAnswer(session, after, view.content);
        return edit ? `${home}/fix?decided=${view.id}&edit=${edit}` : `${home}/next?decided=${view.id}`;
      },
      surround: async (shown) => ({
        csrf,
        bar,
        above: [
          progressBar(
            await trackProgress(desk, scope),
            markup`<a href="${home}/list" data-key="l">Approve from a list</a>`,
          ),
          outcomeMessage(session, await outcomeIn(context, session)),
        ],
        campaign: {
          skip: `${home}/next?skip=${view.id}`,
          compared: (await loadDifferences(desk, scope))(shown),
        },
      }),
    };
  }

  async function next(context: Context, session: CampaignSession): Promise<Step> {
    const outcome = await outcomeIn(context, session);
    if (outcome?.kind === 'answered') return afterAnswer(session, outcome.view, context.req.query('edit'));
    return draftStep(session, outcome, { skip: reviewId(context.req.query('skip')) });
  }

  const fix: GetStep = async (context, session) => applyFix(session, await tickedIn(context, 'fix'));
  const list: GetStep = (_context, session) => listStep(session);
  const approve: GetStep = async (context, session) =>
    approveList(session, await tickedIn(context, 'approve'));
  const drawing = (getStep: GetStep): Handler =>
    inSession(async (context, session) => drawStep(context, session, await getStep(context, session)));

  return new Hono()
    .route('/reviews/:id', reviewRoutes(desk, inSession(visit)))
    .on('GET', ['/next', '/fix'], drawing(next))
    .post('/fix', drawing(fix))
    .get('/list', drawing(list))
    .post('/list', drawing(approve));
}

async function drawStep(context: Context, session: CampaignSession, step: Step): Promise<Response> {
  const { desk, scope, home } = session;
  const { outcome } = step;
  const message = outcome && outcomeMessage(session, outcome);
  const draw = (page: WebPage): Response | Promise<Response> =>
    show(context, page, outcome?.kind === 'refused' ? 409 : 200);
  if (step.kind === 'end') return draw(endPage(session, step.progress, message));
  if (step.kind === 'fix') return draw(fixOfferPage(session, step.offer, message));
  if (step.kind === 'list') return draw(listPage(session, step, message, await loadDifferences(desk, scope)));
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

/** A form that was sent without its button has nothing ticked. */
async function tickedIn(context: Context, act: string): Promise<Ticks> {
  const posted = await postedBy(context);
  const ids = (name: string): string[] =>
    posted.get('act') === act ? posted.getAll(name).slice(0, MAX_SHOWN).filter(isReviewId) : [];
  const ticked = ids('draft');
  const unticked = ids('shown').filter((id) => !ticked.includes(id));
  return { token: posted.get('screen') ?? '', ticked, unticked };
}
