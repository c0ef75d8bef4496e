import type { WaitingReviews } from '../../gate/campaign/waiting-for.ts';
import type { Page } from '../../gate/gate.ts';
import type { ReviewView } from '../../gate/review/view.ts';
import { NOTHING_WAITS, reviewRow, waitingRows, type ReviewRow } from '../../present/waiting.ts';
import type { WebPage } from '../layout.ts';
import { markup, options, verbatim, type Child, type Markup } from '../markup/markup.ts';
import { fromNow } from '../markup/time.ts';
import { STATUS_LABELS, statusLabel, statusLook } from '../status.ts';
import { inboxBar, type SignedIn } from './top-bar.ts';

const MAX_ROWS = 50;
const SOON = 3_600_000;

export interface Listing extends WaitingReviews {
  /** Those in which someone's approval waits for this person to read a remark. */
  held: ReviewView[];
  cursor: string | undefined;
  /** Whether to draw the rows beyond `MAX_ROWS` too. */
  all: boolean;
}

export interface Search {
  words: string;
  status: string;
}

function badge({ status, deadline }: ReviewView): Child {
  if (status !== 'pending')
    return markup`<span class="tag ${statusLook(status)}">${statusLabel(status)}</span>`;
  return (
    deadline !== null &&
    markup`<span class="tag ${deadline - Date.now() < SOON ? 'warning' : 'due'}">Due ${fromNow(deadline)}</span>`
  );
}

function row(
  { view, group, title, excerpt, remark, facts: [asked, ...facts] }: ReviewRow,
  home: string,
): Child {
  const url = group ? `${home}/campaigns/${view.id}/next` : `${home}/reviews/${view.id}`;
  return markup`<li><a href="${url}"><span class="icon ${statusLook(view.status)}"></span><span class="top"><strong dir="auto">${title}${group && markup` <span class="tag">${group.size}</span>`}</strong> ${badge(view)}</span>
${excerpt !== '' && markup`<span class="excerpt" dir="auto">${excerpt}</span>`}
${remark !== undefined && markup`<span class="excerpt remark" dir="auto">Remark by ${remark}</span>`}
<span class="facts">${[`${asked} ${fromNow(view.createdAt)}`, ...facts].map((fact) => markup`<span>${fact}</span> `)}</span></a></li>`;
}

function rowList(rows: ReviewRow[], home: string): Child {
  return rows.length > 0 && markup`<ul class="card reviews">${rows.map((one) => row(one, home))}</ul>`;
}

function groupedRows(views: ReviewView[], { cursor, all }: Listing, home: string): Child {
  const { rows, rest } = waitingRows(views, all ? Infinity : MAX_ROWS);
  const showAll = `${home}?all${cursor ? `&cursor=${cursor}` : ''}`;
  return rest
    ? [rowList(rows, home), markup`<p>${rest} <a href="${showAll}">Show all</a></p>`]
    : rowList(rows, home);
}

function empty(title: string, advice: string): Child {
  return markup`<div class="card empty"><b>${title}</b><p class="soft">${advice}</p></div>`;
}

const countOf = ({ mine, next }: WaitingReviews): string => `${mine.length}${next ? '+' : ''}`;
const tabTitle = (waiting: WaitingReviews): string =>
  waiting.mine.length > 0 ? `(${countOf(waiting)}) Inbox` : 'Inbox';

/** The part of the inbox that its script keeps up to date. */
export function waitingList(waiting: Listing, { home }: SignedIn): Markup {
  const { mine, held, others, next } = waiting;
  return markup`<h1 data-title="${tabTitle(waiting)}">Waiting for you ${mine.length > 0 && markup`<span class="tag count">${countOf(waiting)}</span>`}</h1>
${groupedRows(mine, waiting, home) || (!next && held.length === 0 && empty(NOTHING_WAITS, 'Drafts that agents send to the inbox appear here.'))}
${held.length > 0 && markup`<h2>Approvals to let through</h2>${rowList(held.map(reviewRow), home)}`}
${others.length > 0 && markup`<h2>Waiting for others</h2>${groupedRows(others, waiting, home)}`}
${next !== null && markup`<p><a href="${home}?cursor=${next}">Newer reviews</a></p>`}`;
}

export function inboxPage(waiting: Listing, user: SignedIn, message: Child): WebPage {
  return {
    title: tabTitle(waiting),
    bar: inboxBar(user, 'inbox'),
    main: markup`<div class="listing">${message}
<p id="offline" class="notice warning" role="status" hidden>The gate does not answer just now. This list comes back by itself.</p>
<div id="waiting" data-source="${user.home}/waiting">${waitingList(waiting, user)}</div></div>`,
    scripts: ['live-list', 'shortcuts'],
  };
}

export function historyPage(
  { items, next }: Page<ReviewView>,
  { words, status }: Search,
  user: SignedIn,
): WebPage {
  const url = `${user.home}/history`;
  const nothing = next
    ? empty('No match among the latest reviews', 'Older ones have not been searched yet.')
    : words || status
      ? empty('No review matches', 'Try fewer words, or another outcome.')
      : empty('No reviews yet', 'Every review that comes to the inbox is kept here.');
  const older = next && `${url}?${new URLSearchParams({ q: words, status, cursor: next }).toString()}`;
  return {
    title: 'History',
    bar: inboxBar(user, 'history'),
    main: markup`<div class="listing"><h1>History</h1>
<form class="search" role="search" action="${url}">
<input type="search" name="q" value="${verbatim(words)}" aria-label="Words to find" placeholder="Text, person, campaign or id" data-key="/">
<select name="status" aria-label="Outcome">${options([['', 'Any outcome'], ...Object.entries(STATUS_LABELS)], status)}</select>
<button>Search</button></form>
${rowList(items.map(reviewRow), user.home) || nothing}
${older !== null && markup`<p><a href="${older}">Older reviews</a></p>`}</div>`,
    scripts: ['shortcuts'],
  };
}
