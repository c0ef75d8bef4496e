import type { Context, Hono } from 'hono';
import { campaignOf } from '../../gate/campaign/campaign.ts';
import { walkRoutes, type Walker } from '../campaign/routes.ts';
import { messageScreen } from '../layout.ts';
import { basePathOf, type Site } from '../link-routes.ts';
import { markup, type Child } from '../markup/markup.ts';
import { peopleRoutes, show, unsentBy } from '../respond.ts';
import { reviewRoutes, type Visit } from '../review/routes.ts';
import { inboxCopy, nextFor, reviewId, searchHistory, waitingRows } from './find-reviews.ts';
import { historyScreen, inboxScreen, waitingList } from './lists.ts';
import { checkHost, createSessions, type SignIns } from './sessions.ts';
import { pairsDownload, statsPage, type ListReviews } from './stats-routes.ts';
import { terminalRoutes } from './terminal-routes.ts';
import { lastOutcome, stepLinks, timeline } from './timeline.ts';
import { inboxBar, type Visitor } from './top-bar.ts';

/** `/inbox`: the lists and the review page, for signed-in reviewers. */
export async function inboxRoutes(
  site: Site,
  signIns: SignIns,
  listenHost: string,
  reviews: ListReviews,
): Promise<Hono> {
  const { desk } = site;
  const home = `${basePathOf(site)}/inbox`;
  const sessions = await createSessions(site, signIns);
  const idIn = (context: Context, name: string): string | undefined => reviewId(context.req.query(name));

  const signedIn =
    <Result>(handle: (context: Context, visitor: Visitor) => Promise<Result>) =>
    async (context: Context): Promise<Result | Response> => {
      const visitor = await sessions.admit(context);
      return 'person' in visitor ? handle(context, visitor) : visitor;
    };

  async function notFound(context: Context): Promise<Response> {
    const advice = markup`No review in the inbox has this address. <a href="${home}">See what is waiting.</a>`;
    return show(context, messageScreen('There is nothing here', advice, await unsentBy(context)), 404);
  }

  async function justDecided(context: Context, { person }: Visitor): Promise<Child> {
    const view = await inboxCopy(desk, idIn(context, 'decided'));
    return view && lastOutcome(view, person, home);
  }

  async function visit(context: Context, visitor: Visitor): Promise<Visit | Response> {
    const view = await inboxCopy(desk, context.req.param('id'));
    if (!view) return notFound(context);
    return {
      view,
      person: visitor.person,
      current: true,
      url: `${home}/reviews/${view.id}`,
      onward: async () => `${home}/next?decided=${view.id}`,
      around: async (shown) => ({
        csrf: visitor.csrf,
        bar: inboxBar(visitor),
        above: [stepLinks(shown, home), await justDecided(context, visitor)],
        beside: timeline(shown, await desk.history(shown.id), home),
      }),
    };
  }

  /** A campaign is named by any one of its reviews, since its own name may be anything. */
  async function walk(context: Context, visitor: Visitor): Promise<Walker | Response> {
    const view = await inboxCopy(desk, context.req.param('member'));
    const campaign = view && campaignOf(view);
    if (!view || !campaign) return notFound(context);
    return {
      scope: { person: visitor.person, campaign, sees: (address) => address === 'inbox' },
      home: `${home}/campaigns/${view.id}`,
      csrf: visitor.csrf,
      bar: inboxBar(visitor, 'campaign'),
      exit: markup`<p><a href="${home}">Back to the inbox</a></p>`,
    };
  }

  async function list(context: Context, visitor: Visitor): Promise<Response> {
    const waiting = await waitingRows(desk, visitor.person, idIn(context, 'cursor'));
    return show(context, inboxScreen(waiting, visitor, await justDecided(context, visitor)));
  }

  async function listAlone(context: Context, visitor: Visitor): Promise<Response> {
    return context.html(
      waitingList(await waitingRows(desk, visitor.person, idIn(context, 'cursor')), visitor).html,
    );
  }

  async function next(context: Context, { person }: Visitor): Promise<Response> {
    const decided = idIn(context, 'decided');
    const view = await nextFor(desk, person, decided ?? idIn(context, 'from'));
    return context.redirect(
      `${home}${view ? `/reviews/${view.id}` : ''}${decided ? `?decided=${decided}` : ''}`,
      303,
    );
  }

  async function history(context: Context, visitor: Visitor): Promise<Response> {
    const search = {
      words: (context.req.query('q') ?? '').slice(0, 200),
      status: context.req.query('status') ?? '',
    };
    return show(
      context,
      historyScreen(await searchHistory(desk, search, idIn(context, 'cursor')), search, visitor),
    );
  }

  return peopleRoutes('/inbox', site.log)
    .use(checkHost(site, listenHost))
    .route('/', sessions.routes)
    .route('/terminal', terminalRoutes(desk, signIns))
    .route('/reviews/:id', reviewRoutes(desk, signedIn(visit)))
    .route('/campaigns/:member', walkRoutes(desk, signedIn(walk)))
    .get(
      '/stats',
      signedIn((context, visitor) => statsPage(reviews, context, visitor)),
    )
    .get(
      '/stats/pairs',
      signedIn((context) => pairsDownload(reviews, context)),
    )
    .get('/', signedIn(list))
    .get('/waiting', signedIn(listAlone))
    .get('/next', signedIn(next))
    .get('/history', signedIn(history))
    .all('*', (context) =>
      context.req.path === '/inbox/' ? context.redirect(home, 303) : notFound(context),
    );
}
