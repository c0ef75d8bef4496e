import type { BatchOutcome } from '../../gate/campaign/shown-versions.ts';
import type { Person } from '../../gate/review/person.ts';
import type { ReviewView } from '../../gate/review/view.ts';
import { counted } from '../../gate/text/format.ts';
import { askedBy } from '../../present/describe-review.ts';
import { notice, type WebPage } from '../layout.ts';
import { hiddenInput, markup, prose, type Child } from '../markup/markup.ts';
import { fromNow, timeElement } from '../markup/time.ts';

/** Where someone is as they go through a campaign, whether a digest or the inbox brought them. */
export interface CampaignNav {
  /** The path under which its pages are. */
  home: string;
  bar: Child;
  csrf?: string;
  /** The way back out, in the inbox. */
  exit?: Child;
}

export interface Progress {
  answered: number;
  left: number;
}

export function progressBar({ answered, left }: Progress, other: Child): Child {
  return markup`<nav class="progress" aria-label="Progress"><span><b>${left} left</b> <span class="soft">${answered} of ${answered + left} answered</span></span>
<progress value="${answered}" max="${answered + left || 1}" aria-label="Drafts answered"></progress>${other}</nav>`;
}

/** One quiet line, there even when empty, so that nothing moves between drafts or passes for this one's outcome. */
export function lastAnswer({ home }: CampaignNav, person: Person, last: ReviewView | number): Child {
  if (typeof last === 'number')
    return markup`<p class="last soft" role="status">${last > 0 && `Changed ${counted(last, 'draft')}.`}</p>`;
  const own = last.reviewers.findLast(({ id }) => id === person.id)?.verdict;
  const said = own ? `You ${own.replace('changes-requested', 'sent back')}` : 'Before this:';
  return markup`<p class="last soft" role="status">${said} <a href="${home}/reviews/${last.id}">${last.title}</a></p>`;
}

export function tick({ id }: ReviewView, label: Child): Child {
  return markup`<label class="tick"><input type="checkbox" name="draft" value="${id}" checked>${label}</label>${hiddenInput('shown', id)}`;
}

export function campaignPage({ bar }: CampaignNav, title: string, main: Child): WebPage {
  return {
    title,
    bar,
    main: markup`<div class="listing">${main}</div>`,
    scripts: ['local-times', 'shortcuts'],
  };
}

export function leftOutList({ home }: CampaignNav, title: string, leftOut: BatchOutcome['leftOut']): Child {
  const rows = leftOut.map(
    ({ id, title: name, reason }) =>
      markup`<li><a href="${home}/reviews/${id}" dir="auto">${name}</a><p class="soft">${prose(reason)}</p></li>`,
  );
  return (
    rows.length > 0 &&
    markup`<section class="card left-out"><h2>${title}: ${counted(rows.length, 'draft')}</h2><ul class="rows">${rows}</ul></section>`
  );
}

/** What came of one act on many drafts. */
export function batchOutcome(nav: CampaignNav, verb: string, { done, leftOut }: BatchOutcome): Child {
  return [
    notice(done.length > 0 ? 'good' : 'plain', `${verb} ${counted(done.length, 'draft')}.`),
    leftOutList(nav, 'Left out', leftOut),
  ];
}

/** Nothing is free to show. `left` are with other reviewers, or were skipped just now. */
export function endPage(nav: CampaignNav, { answered, left }: Progress, message: Child): WebPage {
  const title = left > 0 ? `${counted(left, 'draft')} still to answer` : 'All done';
  const advice =
    left > 0
      ? markup`You have just skipped what is left, or another reviewer has it open. <a href="${nav.home}/next">Look again</a>`
      : markup`${answered > 0 && `You answered ${counted(answered, 'draft')}. `}Nothing more waits for you here. <a href="${nav.home}/next">Look for new drafts</a>`;
  return campaignPage(nav, title, [
    message,
    markup`<div class="card empty"><h1>${title}</h1><p>${advice}</p>${nav.exit}</div>`,
  ]);
}

/** What a digest's link opens. The box is there for mail scanners, which press buttons and follow links. */
export function startPage(url: string, address: string, waiting: ReviewView[]): WebPage {
  const [first] = waiting;
  const title = first ? `${counted(waiting.length, 'draft')} to review` : 'Nothing waits for you';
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
