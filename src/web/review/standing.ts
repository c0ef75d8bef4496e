import { sha256 } from '../../gate/content/json.ts';
import { labelOf } from '../../gate/content/pointer.ts';
import type { Finding, Status } from '../../gate/gate.ts';
import { samePerson, type Person } from '../../gate/review/person.ts';
import type { ReviewView } from '../../gate/review/view.ts';
import { markup, prose, type Child } from '../markup/markup.ts';
import { fromNow, timeElement } from '../markup/time.ts';

const FINDINGS = { block: ['bad', 'Blocked'], warn: ['wary', 'Warning'], info: ['', 'Note'] } as const;

export function toneOf(status: Status): 'good' | 'bad' | 'plain' {
  return status === 'approved' ? 'good' : status === 'rejected' ? 'bad' : 'plain';
}

export function hasApproved({ approvals }: ReviewView, person: Person): boolean {
  return approvals.some((approver) => samePerson(approver, person));
}

/** Changes whenever someone else's act makes an open page out of date. */
export function standingOf({ status, open, seen, reviewers, comments }: ReviewView): string {
  return sha256(JSON.stringify([status, open, seen, reviewers, comments])).slice(0, 16);
}

export function askerOf({ requestedBy, owner }: ReviewView): string {
  return requestedBy ?? owner ?? 'an agent';
}

export function placeOf({ round, maxRounds, stage, stageCount, campaign, outside }: ReviewView): string[] {
  return [
    round > 1 && `Round ${Math.min(round, maxRounds)} of ${maxRounds}`,
    stageCount > 1 && `Sign-off ${stage + 1} of ${stageCount}`,
    campaign !== undefined && !outside && `Campaign: ${campaign}`,
  ].filter((fact) => fact !== false);
}

export function heading(view: ReviewView): Child {
  const { title, deadline, status, endedAt, createdAt, recipients } = view;
  const due =
    deadline === null ? 'No deadline' : markup`Due <b>${fromNow(deadline)}</b>, ${timeElement(deadline)}`;
  const facts = [
    markup`Asked by <b>${askerOf(view)}</b> ${fromNow(createdAt)}`,
    status === 'pending' ? due : markup`Ended ${timeElement(endedAt ?? createdAt)}`,
    ...(recipients.length > 0 ? [markup`Goes to <b>${recipients.join(', ')}</b>`] : []),
    ...placeOf(view),
  ];
  return markup`<div class="heading"><h1 dir="auto">${prose(title)}</h1><ul class="facts">${facts.map((fact) => markup`<li>${fact}</li>`)}</ul></div>`;
}

export function aside(title: string, text: string | undefined): Child {
  return text
    ? markup`<div class="context"><h2 class="soft">${title}</h2><div class="text">${prose(text)}</div></div>`
    : undefined;
}

export function findings(found: Finding[]): Child {
  const rows = found.map(({ severity, detail, code, path, source }) => {
    const [tone, label] = FINDINGS[severity];
    return markup`<li><span class="tag ${tone}">${label}</span> ${source === 'model' && markup`<span class="tag">A model’s opinion</span> `}<span class="text">${prose(detail)}</span>
<span class="soft">${path ? `In ${labelOf(path)}` : !code.startsWith('content.') && code}</span></li>`;
  });
  return (
    rows.length > 0 &&
    markup`<section class="card findings"><h2 class="unseen">Findings</h2><ul>${rows}</ul></section>`
  );
}

/** Who has answered and who is awaited. Nothing where any one person decides and nobody has. */
export function approvals({ reviewers, awaited, approvals: given, quorum, status }: ReviewView): Child {
  const rows = [
    ...reviewers.map(({ name, verdict }) => [name, verdict.replace('-', ' '), toneOf(verdict)]),
    ...awaited.map(({ name }) => [name, 'awaited', '']),
  ].map(
    ([name, state, tone]) => markup`<li class="top">${name} <span class="tag ${tone}">${state}</span></li>`,
  );
  const count =
    status === 'pending' && markup` <span class="soft">${given.length} of ${quorum} needed</span>`;
  return (
    (rows.length > 0 || quorum > 1) &&
    markup`<section class="card"><h2>Approvals${count}</h2><ul class="rows">${rows}</ul></section>`
  );
}
