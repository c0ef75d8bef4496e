import type { Flow, StepOutcome } from '../../gate/campaign/flow.ts';
import { countOf, type Group } from '../../gate/campaign/groups.ts';
import type { Progress } from '../../gate/campaign/progress.ts';
import type { LeftOut } from '../../gate/campaign/shown-versions.ts';
import type { ReviewView } from '../../gate/review/view.ts';
import { counted } from '../../gate/text/format.ts';
import { describeEnd, LEFT_OUT, outcomeText } from '../../present/campaign.ts';
import { askedBy } from '../../present/describe-review.ts';
import { NOTHING_WAITS } from '../../present/waiting.ts';
import { notice, type WebPage } from '../layout.ts';
import { hiddenInput, markup, prose, type Child } from '../markup/markup.ts';
import { fromNow, timeElement } from '../markup/time.ts';

/** The frame around a campaign's pages, which differs between a digest and the inbox. */
export interface CampaignNav {
  /** The path under which its pages are. */
  home: string;
  bar: Child;
  csrf?: string;
  /** The way back out, in the inbox. */
  exit?: Child;
}

export interface CampaignSession extends CampaignNav, Flow {}

export function progressBar({ answered, left }: Progress, other: Child): Child {
  return markup`<nav class="progress" aria-label="Progress"><span><b>${left} left</b> <span class="soft">${answered} of ${answered + left} answered</span></span>
<progress value="${answered}" max="${answered + left || 1}" aria-label="Drafts answered"></progress>${other}</nav>`;
}

/** The quiet line is drawn even when empty, so that the buttons below it stay in place from draft to draft. */
export function outcomeMessage(session: CampaignSession, outcome: StepOutcome | undefined): Child {
  const quiet = (words: Child): Child => markup`<p class="last soft" role="status">${words}</p>`;
  if (!outcome) return quiet('');
  const text = outcomeText(outcome, session.scope.person);
  if (outcome.kind === 'refused' || outcome.kind === 'gone') return notice('bad', text);
  if (outcome.kind === 'answered')
    return quiet(
      markup`${text} <a href="${session.home}/reviews/${outcome.view.id}">${outcome.view.title}</a>`,
    );
  const leftOut = leftOutList(session, LEFT_OUT.ofAction, outcome.leftOut);
  return outcome.kind === 'fixed' && !leftOut
    ? quiet(text)
    : [notice(outcome.count > 0 ? 'good' : 'plain', text), leftOut];
}

export function tick({ id }: ReviewView, label: Child): Child {
  return markup`<label class="tick"><input type="checkbox" name="draft" value="${id}" checked>${label}</label>${hiddenInput('shown', id)}`;
}

/** Leaves a list for a draft's page. As a button it takes the list's ticks along, which a link would lose. */
export const openButton = (id: string, label: string): Child =>
  markup`<button class="quiet" name="open" value="${id}">${label}</button>`;

export function campaignPage(
  { bar }: CampaignNav,
  title: string,
  main: Child,
  scripts: WebPage['scripts'] = [],
): WebPage {
  return {
    title,
    bar,
    main: markup`<div class="listing">${main}</div>`,
    scripts: ['local-times', 'shortcuts', ...scripts],
  };
}

export function leftOutList({ home }: CampaignNav, title: string, leftOut: LeftOut[]): Child {
  const rows = leftOut.map(
    ({ id, title: name, reason, setAside }) =>
      markup`<li><a href="${home}/reviews/${id}" dir="auto">${name}</a><p class="soft">${prose(reason)} ${setAside && markup`<button class="quiet" name="back" value="${id}">Put it back on the list</button>`}</p></li>`,
  );
  return (
    rows.length > 0 &&
    markup`<section class="card left-out"><h2>${title}: ${counted(rows.length, 'draft')}</h2><ul class="rows">${rows}</ul></section>`
  );
}

export function endPage(session: CampaignSession, progress: Progress, message: Child): WebPage {
  const { title, text } = describeEnd(progress, session.scope);
  return campaignPage(session, title, [
    message,
    markup`<div class="card empty"><h1>${title}</h1><p>${text} <a href="${session.home}/next">Look again</a></p>${session.exit}</div>`,
  ]);
}

/** What a digest's link opens. The checkbox stops mail scanners, which press buttons and follow links. */
export function startPage(
  url: string,
  address: string,
  waiting: Group[],
  first: ReviewView | undefined,
): WebPage {
  const title = first ? `${counted(countOf(waiting), 'draft')} to review` : NOTHING_WAITS;
  const about = first
    ? markup`<p>Asked by <b>${askedBy(first)}</b>. ${first.deadline !== null && markup`The first is due <b>${fromNow(first.deadline)}</b>, ${timeElement(first.deadline)}.`}</p>
<form method="post" action="${url}"><label class="choice"><input type="checkbox" name="reviewer" value="${address}" required><span>I am ${address}</span></label>
<button class="primary">Start reviewing</button></form>
<p class="soft">Each answer is saved as you give it, so you can stop and come back.</p>`
    : markup`<p>These drafts have been answered, or are no longer open. If more arrive, this link will show them.</p>`;
  return {
    title,
    main: markup`<div class="narrow"><div class="card"><h1>${title}</h1>${about}</div></div>`,
    scripts: ['local-times'],
  };
}
