import { Hono, type Context } from 'hono';
import { approveShown, offerBatch } from '../../gate/campaign/approve-shown.ts';
import { campaignKey, campaignOf } from '../../gate/campaign/campaign.ts';
import { loadDifferences } from '../../gate/campaign/differences.ts';
import { acceptFix, offerFix } from '../../gate/campaign/fix-once.ts';
import { nextDraft } from '../../gate/campaign/queue.ts';
import { replacementsIn, type Replacement } from '../../gate/campaign/replacements.ts';
import {
  recallScreen,
  rememberScreen,
  SCREEN_EXPIRED,
  type LeftOut,
} from '../../gate/campaign/shown-versions.ts';
import type { Scope } from '../../gate/campaign/waiting-for.ts';
import type { Desk } from '../../gate/channel.ts';
import type { ReviewView } from '../../gate/review/view.ts';
import { latestCopy, reviewId } from '../inbox/find-reviews.ts';
import { messageScreen, notice } from '../layout.ts';
import { markup, type Child } from '../markup/markup.ts';
import { postedBy, show, unsentBy } from '../respond.ts';
import { reviewRoutes, type Visit } from '../review/routes.ts';
import { fixScreen } from './fix.ts';
import { listScreen } from './list.ts';
import { batchOutcome, endScreen, lastAnswer, progressBar, walkScreen, type Walk } from './pages.ts';
import { noteProgress } from './progress.ts';

const MOST_SHOWN = 200;

export interface Walker extends Walk {
  scope: Scope;
}

/** One person's drafts in one campaign: one at a time, as a list, and the same fix in many. Only a POST changes one. */
export function walkRoutes(desk: Desk, admit: (context: Context) => Promise<Walker | Response>): Hono {
  const walking =
    <Result>(handle: (context: Context, walker: Walker) => Promise<Result>) =>
    async (context: Context): Promise<Result | Response> => {
      const walker = await admit(context);
      return 'scope' in walker ? handle(context, walker) : walker;
    };

  /** Any other review, be it another reviewer's or another campaign's, does not exist here. */
  async function ownDraft({ scope }: Walker, id: string | undefined): Promise<ReviewView | undefined> {
    const view = await latestCopy(
      desk,
      id,
      async (copy) => !copy.abandoned && copy.role !== 'notice' && scope.sees(copy.address),
    );
    const campaign = view && campaignOf(view);
    return campaign && scope.campaign && campaignKey(campaign) === campaignKey(scope.campaign)
      ? view
      : undefined;
  }

  /** What came of the act that led to this page. */
  async function lastAct(context: Context, walker: Walker): Promise<Child> {
    const view = await ownDraft(walker, context.req.query('decided'));
    const fixed = Number(/^\d{1,5}$/.exec(context.req.query('fixed') ?? '')?.[0] ?? 0);
    return lastAnswer(walker, walker.scope.person, view ?? fixed);
  }

  async function visit(context: Context, walker: Walker): Promise<Visit | Response> {
    const { scope, home, bar, csrf } = walker;
    const view = await ownDraft(walker, context.req.param('id'));
    if (!view) {
      const advice = markup`None of your drafts has this address. <a href="${home}/next">Go to the next one.</a>`;
      return show(context, messageScreen('There is nothing here', advice, await unsentBy(context)), 404);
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
        return `${home}/fix?decided=${view.id}&edit=${await rememberScreen(desk, 'edit', scope.person, [], replacements)}`;
      },
      around: async (shown) => ({
        csrf,
        bar,
        above: [
          progressBar(
            await noteProgress(desk, scope),
            markup`<a href="${home}/list" data-key="l">Approve from a list</a>`,
          ),
          await lastAct(context, walker),
        ],
        walk: { skip: `${home}/next?skip=${view.id}`, compared: (await loadDifferences(desk, scope))(shown) },
      }),
    };
  }

  async function next(context: Context, walker: Walker): Promise<Response> {
    const { view, left } = await nextDraft(desk, walker.scope, reviewId(context.req.query('skip')));
    const progress = await noteProgress(desk, walker.scope, { left });
    if (!view) return show(context, endScreen(walker, progress, await lastAct(context, walker)));
    const query = context.req.query('skip') ? '' : new URL(context.req.url).search;
    return context.redirect(`${walker.home}/reviews/${view.id}${query}`, 303);
  }

  async function list(
    context: Context,
    walker: Walker,
    message?: Child,
    status: 200 | 409 = 200,
  ): Promise<Response> {
    const { unticked } = await noteProgress(desk, walker.scope);
    const setAside: LeftOut[] = [];
    const offered = await offerBatch(desk, walker.scope, {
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
    const progress = await noteProgress(desk, walker.scope, { left });
    if (left === 0) return show(context, endScreen(walker, progress, message), status);
    const compare = await loadDifferences(desk, walker.scope);
    return show(context, listScreen(walker, offer, { progress, message, compare }), status);
  }

  async function approveList(context: Context, walker: Walker): Promise<Response> {
    const { token, ticked, unticked } = await tickedIn(context, 'approve');
    const outcome = await approveShown(desk, walker.scope, token, ticked);
    if (!outcome) return list(context, walker, notice('bad', `Nothing was approved. ${SCREEN_EXPIRED}`), 409);
    await noteProgress(desk, walker.scope, { answered: outcome.done.map(({ id }) => id), unticked });
    return list(context, walker, batchOutcome(walker, 'Approved', outcome));
  }

  /** One page of a fix. Its form leads to the ids in `except`, so that every later page leaves them out too. */
  async function fixPage(
    context: Context,
    walker: Walker,
    replacements: Replacement[],
    except: string[],
    message: Child,
  ): Promise<Response | undefined> {
    const { scope } = walker;
    const offer = await offerFix(desk, scope, replacements, { except, limit: MOST_SHOWN });
    if (!offer) return undefined;
    const onward = await rememberScreen(desk, 'passed-over', scope.person, [], except);
    return show(context, fixScreen(walker, offer, onward, message));
  }

  async function fixOffer(context: Context, walker: Walker): Promise<Response> {
    const { scope, home } = walker;
    const except = reviewId(context.req.query('decided')) ?? '';
    const edit = await recallScreen<Replacement[]>(
      desk,
      'edit',
      scope.person,
      context.req.query('edit') ?? '',
    );
    const page =
      edit && (await fixPage(context, walker, edit.extra, [except], await lastAct(context, walker)));
    return page ?? context.redirect(`${home}/next?decided=${except}`, 303);
  }

  async function fix(context: Context, walker: Walker): Promise<Response> {
    const { scope, home } = walker;
    const { token, ticked, unticked } = await tickedIn(context, 'fix');
    const outcome = await acceptFix(desk, scope.person, token, ticked);
    const goOn = markup`<p><a class="button" href="${home}/next" data-key="n">Go on</a></p>`;
    if (!outcome)
      return show(
        context,
        walkScreen(walker, 'Nothing was changed', [
          markup`<h1>Nothing was changed</h1>`,
          notice('bad', SCREEN_EXPIRED),
          goOn,
        ]),
        409,
      );

    const told = batchOutcome(walker, 'Changed', outcome);
    const onward = (await postedBy(context)).get('more');
    if (onward !== null) {
      const earlier = await recallScreen<string[]>(desk, 'passed-over', scope.person, onward);
      const except = [...(earlier?.extra ?? []), ...unticked];
      const page = await fixPage(context, walker, outcome.replacements, except, told);
      if (page) return page;
    }
    if (outcome.leftOut.length === 0)
      return context.redirect(`${home}/next?fixed=${outcome.done.length}`, 303);
    return show(
      context,
      walkScreen(walker, 'Some drafts were not changed', [
        markup`<h1>Some drafts were not changed</h1>`,
        told,
        goOn,
      ]),
    );
  }

  return new Hono()
    .route('/reviews/:id', reviewRoutes(desk, walking(visit)))
    .get('/next', walking(next))
    .get('/list', walking(list))
    .post('/list', walking(approveList))
    .get('/fix', walking(fixOffer))
    .post('/fix', walking(fix));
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
