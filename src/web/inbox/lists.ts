import { groupByCampaign } from '../../gate/campaign/campaign.ts';
import { leaves } from '../../gate/content/content.ts';
import { readableValue } from '../../gate/content/html/bodies.ts';
import type { Page } from '../../gate/gate.ts';
import type { ReviewView } from '../../gate/review/view.ts';
import { askedBy, positionFacts } from '../../present/describe-review.ts';
import { toneOf } from '../../present/notes.ts';
import type { WebPage } from '../layout.ts';
import { markup, options, verbatim, type Child, type Markup } from '../markup/markup.ts';
import { fromNow } from '../markup/time.ts';
import { inboxBar, type SignedIn } from './top-bar.ts';

const SOON = 3_600_000;
const STATUS_LABELS = {
  pending: 'Waiting',
  approved: 'Approved',
  'changes-requested': 'Changes requested',
  rejected: 'Rejected',
  'reviewer-timeout': 'Expired',
  withdrawn: 'Withdrawn',
  superseded: 'Replaced',
  escalated: 'Escalated',
  'channel-unreachable': 'Not delivered',
};

export interface Waiting {
  mine: ReviewView[];
  others: ReviewView[];
  next: string | null;
}

export interface Search {
  words: string;
  status: string;
}

/** The start of the longest text, which is the body of most drafts. */
function excerptOf({ content }: ReviewView): string {
  const longest = leaves(content).reduce<{ path: string; value: string }>(
    (best, { path, value }) =>
      typeof value === 'string' && value.length > best.value.length ? { path, value } : best,
    { path: '', value: '' },
  );
  return readableValue(longest.value.slice(0, 20_000), longest.path)
    .trimStart()
    .slice(0, 200)
    .toWellFormed()
    .replace(/\s+/g, ' ');
}

function badge({ status, deadline }: ReviewView): Child {
  if (status !== 'pending')
    return markup`<span class="tag ${toneOf(status)}">${(STATUS_LABELS as Record<string, string>)[status] ?? status}</span>`;
  return (
    deadline !== null &&
    markup`<span class="tag${deadline - Date.now() < SOON && ' wary'}">Due ${fromNow(deadline)}</span>`
  );
}

function row(view: ReviewView, home: string): Child {
  const { id, title, status, statusText, createdAt, quorum, approvals, needsReason } = view;
  const excerpt = excerptOf(view);
  const facts = [
    `Asked by ${askedBy(view)} ${fromNow(createdAt)}`,
    ...positionFacts(view),
    status === 'pending' ? quorum > 1 && `${approvals.length} of ${quorum} approvals` : statusText,
    status === 'pending' && needsReason && 'Blocked by a check',
  ];
  return markup`<li><a href="${home}/reviews/${id}"><span class="top"><strong dir="auto">${title}</strong> ${badge(view)}</span>
${excerpt.trim() !== title && markup`<span class="excerpt" dir="auto">${excerpt}</span>`}
<span class="facts">${facts.map((fact) => fact && markup`<span>${fact}</span> `)}</span></a></li>`;
}

function rows(views: ReviewView[], home: string): Child {
  return views.length > 0 && markup`<ul class="card reviews">${views.map((view) => row(view, home))}</ul>`;
}

function campaignRow(views: ReviewView[], home: string): Child {
  const [first] = views.toSorted((a, b) => (a.deadline ?? Infinity) - (b.deadline ?? Infinity) || 0) as [
    ReviewView,
  ];
  return markup`<li><a href="${home}/campaigns/${first.id}/next"><span class="top"><strong dir="auto">${first.campaign} <span class="tag">${views.length} drafts</span></strong> ${badge(first)}</span>
<span class="excerpt" dir="auto">${first.title}, and ${views.length - 1} more</span>
<span class="facts"><span>Campaign</span> <span>Asked by ${askedBy(first)} ${fromNow(first.createdAt)}</span></span></a></li>`;
}

function groupedRows(views: ReviewView[], home: string): Child {
  const items = groupByCampaign(views).map((group) =>
    group.length > 1 ? campaignRow(group, home) : row(group[0]!, home),
  );
  return items.length > 0 && markup`<ul class="card reviews">${items}</ul>`;
}

function empty(title: string, advice: string): Child {
  return markup`<div class="card empty"><b>${title}</b><p class="soft">${advice}</p></div>`;
}

const countOf = ({ mine, next }: Waiting): string => `${mine.length}${next ? '+' : ''}`;
const tabTitle = (waiting: Waiting): string =>
  waiting.mine.length > 0 ? `(${countOf(waiting)}) Inbox` : 'Inbox';

/** The part of the inbox that its script keeps up to date. */
export function waitingList(waiting: Waiting, { home }: SignedIn): Markup {
  const { mine, others, next } = waiting;
  return markup`<h1 data-title="${tabTitle(waiting)}">Waiting for you ${mine.length > 0 && markup`<span class="soft">${countOf(waiting)}</span>`}</h1>
${groupedRows(mine, home) || (!next && empty('Nothing waits for you', 'Drafts that agents send to the inbox appear here.'))}
${others.length > 0 && markup`<h2>Waiting for others</h2>${groupedRows(others, home)}`}
${next !== null && markup`<p><a href="${home}?cursor=${next}">Newer reviews</a></p>`}`;
}

export function inboxPage(waiting: Waiting, user: SignedIn, message: Child): WebPage {
  return {
    title: tabTitle(waiting),
    bar: inboxBar(user, 'inbox'),
    main: markup`<div class="listing">${message}
<p id="offline" class="notice wary" role="status" hidden>The gate does not answer just now. This list comes back by itself.</p>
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
${rows(items, user.home) || nothing}
${older !== null && markup`<p><a href="${older}">Older reviews</a></p>`}</div>`,
    scripts: ['shortcuts'],
  };
}
