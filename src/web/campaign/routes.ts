import { Hono, type Context } from 'hono';
import { approveShown, offerBatch } from '../../gate/campaign/approve-shown.ts';
import { campaignKey, campaignOf } from '../../gate/campaign/campaign.ts';
import { loadDifferences } from '../../gate/campaign/differences.ts';
import { acceptFix, offerFix } from '../../gate/campaign/fix-once.ts';
import { nextDraft } from '../../gate/campaign/queue.ts';
import { replacementsIn, type Replacement } from '../../gate/campaign/replacements.ts';
import {
  loadShownVersions,
  saveShownVersions,
  LIST_EXPIRED,
  type LeftOut,
} from '../../gate/campaign/shown-versions.ts';
import type { ReviewerScope } from '../../gate/campaign/waiting-for.ts';
import type { Desk } from '../../gate/channel.ts';
import type { ReviewView } from '../../gate/review/view.ts';
import { findDelivery, reviewId } from '../inbox/find-reviews.ts';
import { messagePage, notice } from '../layout.ts';
import { markup, type Child } from '../markup/markup.ts';
import { postedBy, show, unsentBy } from '../respond.ts';
import { reviewRoutes, type Visit } from '../review/routes.ts';
import { fixOfferPage } from './fix.ts';
import { listPage } from './list.ts';
import { batchOutcome, endPage, lastAnswer, progressBar, campaignPage, type CampaignNav } from './pages.ts';
import { noteProgress } from './progress.ts';

const MOST_SHOWN = 200;

export interface CampaignSession extends CampaignNav {
  scope: ReviewerScope;
}

/** One person's drafts in one campaign: one at a time, as a list, and the same fix in many. Only a POST changes one. */
export function campaignRoutes(
  desk: Desk,
  authenticate: (context: Context) => Promise<CampaignSession | Response>,
): Hono {
  const inSession =
    <Result>(handle: (context: Context, session: CampaignSession) => Promise<Result>) =>
    async (context: Context): Promise<Result | Response> => {
      const session = await authenticate(context);
      return 'scope' in session ? handle(context, session) : session;
    };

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

  /** What came of the act that led to this page. */
  async function lastAct(context: Context, session: CampaignSession): Promise<Child> {
    const view = await ownDraft(session, context.req.query('decided'));
    const fixed = Number(/^\d{1,5}$/.exec(context.req.query('fixed') ?? '')?.[0] ?? 0);
    return lastAnswer(session, session.scope.person, view ?? fixed);
  }

  async function visit(context: Context, session: CampaignSession): Promise<Visit | Response> {
    const { scope, home, bar, csrf } = session;
    const view = await ownDraft(session, context.req.param('id'));
    if (!view) {
      const advice = markup`None of your drafts has this address. <a href="${home}/next">Go to the next one.</a>`;
      return show(context, messagePage('There is nothing here', advice, await unsentBy(context)), 404);
    }
    return {
      view,
      person: scope.person,
      current: true,
      url: `${home}/reviews/${view.id}`,
      async onward(after) {
        await noteProgress(desk, scope, { answered: [view.id] });
        const replacements = replacementsIn(view.content, after.content);
        if (replacements.length === 0) return `${home}/next?decided=${view.id}`;
        return `${home}/fix?decided=${view.id}&edit=${await saveShownVersions(desk, 'edit', scope.person, [], replacements)}`;
      },
      surround: async (shown) => ({
        csrf,
        bar,
        above: [
          progressBar(
            await noteProgress(desk, scope),
            markup`<a href="${home}/list" data-key="l">Approve from a list</a>`,
          ),
          await lastAct(context, session),
        ],
        campaign: {
          skip: `${home}/next?skip=${view.id}`,
          compared: (await loadDifferences(desk, scope))(shown),
        },
      }),
    };
  }

  async function next(context: Context, session: CampaignSession): Promise<Response> {
    const { view, left } = await nextDraft(desk, session.scope, reviewId(context.req.query('skip')));
    const progress = await noteProgress(desk, session.scope, { left });
    if (!view) return show(context, endPage(session, progress, await lastAct(context, session)));
    const query = context.req.query('skip') ? '' : new URL(context.req.url).search;
    return context.redirect(`${session.home}/reviews/${view.id}${query}`, 303);
  }

  async function list(
    context: Context,
    session: CampaignSession,
    message?: Child,
    status: 200 | 409 = 200,
  ): Promise<Response> {
    const { unticked } = await noteProgress(desk, session.scope);
    const setAside: LeftOut[] = [];
    const offered = await offerBatch(desk, session.scope, {
      fits({ id, title }) {
        if (unticked.includes(id)) setAside.push({ id, title, reason: 'You unticked it.' });
        return !unticked.includes(id);
      },
    });
    const offer = {
      ...offered,
      leftOut: [...setAside, ...offered.leftOut],
      more: offered.more - setAside.length,
    };
    const left = offer.drafts.length + offer.leftOut.length + offer.more;
    const progress = await noteProgress(desk, session.scope, { left });
    if (left === 0) return show(context, endPage(session, progress, message), status);
    const compare = await loadDifferences(desk, session.scope);
    return show(context, listPage(session, offer, { progress, message, compare }), status);
  }

  async function approveList(context: Context, session: CampaignSession): Promise<Response> {
    const { token, ticked, unticked } = await tickedIn(context, 'approve');
    const outcome = await approveShown(desk, session.scope, token, ticked);
    if (!outcome) return list(context, session, notice('bad', `Nothing was approved. ${LIST_EXPIRED}`), 409);
    await noteProgress(desk, session.scope, { answered: outcome.done.map(({ id }) => id), unticked });
    return list(context, session, batchOutcome(session, 'Approved', outcome));
  }

  /** One page of a fix. Its form leads to the ids in `except`, so that every later page leaves them out too. */
  async function fixPage(
    context: Context,
    session: CampaignSession,
    replacements: Replacement[],
    except: string[],
    message: Child,
  ): Promise<Response | undefined> {
    const { scope } = session;
    const offer = await offerFix(desk, scope, replacements, { except, limit: MOST_SHOWN });
    if (!offer) return undefined;
    const onward = await saveShownVersions(desk, 'passed-over', scope.person, [], except);
    return show(context, fixOfferPage(session, offer, onward, message));
  }

  async function fixOffer(context: Context, session: CampaignSession): Promise<Response> {
    const { scope, home } = session;
    const except = reviewId(context.req.query('decided')) ?? '';
    const edit = await loadShownVersions<Replacement[]>(
      desk,
      'edit',
      scope.person,
      context.req.query('edit') ?? '',
    );
    const page =
      edit && (await fixPage(context, session, edit.extra, [except], await lastAct(context, session)));
    return page ?? context.redirect(`${home}/next?decided=${except}`, 303);
  }

  async function fix(context: Context, session: CampaignSession): Promise<Response> {
    const { scope, home } = session;
    const { token, ticked, unticked } = await tickedIn(context, 'fix');
    const outcome = await acceptFix(desk, scope.person, token, ticked);
    const goOn = markup`<p><a class="button" href="${home}/next" data-key="n">Go on</a></p>`;
    if (!outcome)
      return show(
        context,
        campaignPage(session, 'Nothing was changed', [
          markup`<h1>Nothing was changed</h1>`,
          notice('bad', LIST_EXPIRED),
          goOn,
        ]),
        409,
      );

    const told = batchOutcome(session, 'Changed', outcome);
    const onward = (await postedBy(context)).get('more');
    if (onward !== null) {
      const earlier = await loadShownVersions<string[]>(desk, 'passed-over', scope.person, onward);
      const except = [...(earlier?.extra ?? []), ...unticked];
      const page = await fixPage(context, session, outcome.replacements, except, told);
      if (page) return page;
    }
    if (outcome.leftOut.length === 0)
      return context.redirect(`${home}/next?fixed=${outcome.done.length}`, 303);
    return show(
      context,
      campaignPage(session, 'Some drafts were not changed', [
        markup`<h1>Some drafts were not changed</h1>`,
        told,
        goOn,
      ]),
    );
  }

  return new Hono()
    .route('/reviews/:id', reviewRoutes(desk, inSession(visit)))
    .get('/next', inSession(next))
    .get('/list', inSession(list))
    .post('/list', inSession(approveList))
    .get('/fix', inSession(fixOffer))
    .post('/fix', inSession(fix));
}

/** A form that was sent without its button has nothing ticked. */
async function tickedIn(
  context: Context,
  act: string,
): Promise<{ token: string; ticked: string[]; unticked: string[] }> {
  const posted = await postedBy(context);
  const ids = (name: string): string[] =>
    posted.get('act') === act
      ? posted
          .getAll(name)
          .slice(0, MOST_SHOWN)
          .flatMap((id) => reviewId(id) ?? [])
      : [];
  const ticked = ids('draft');
  return {
    token: posted.get('screen') ?? '',
    ticked,
    unticked: ids('shown').filter((id) => !ticked.includes(id)),
  };
}
