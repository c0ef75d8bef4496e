import { randomUUID } from 'node:crypto';
import type { ComparedField } from '../../gate/campaign/differences.ts';
import { textHtmlMismatch } from '../../gate/content/html/bodies.ts';
import { hashJson } from '../../gate/content/json.ts';
import { samePerson, type Person } from '../../gate/review/person.ts';
import type { ReviewView } from '../../gate/review/view.ts';
import { versionOf } from '../../gate/service/links.ts';
import { notice, type WebPage } from '../layout.ts';
import { hiddenInput, markup, prose, type Child } from '../markup/markup.ts';
import { comments, objections } from './comments.ts';
import { decision, quickDecision } from './decision.ts';
import { earlierChanges, ownEdits } from './diff.ts';
import { draft } from './draft.ts';
import { editedContent, fieldsOf, fittingEdits, readForm, type ReviewForm } from './form.ts';
import { approvals, aside, findings, hasApproved, heading, standingOf, toneOf } from './standing.ts';
import { unsent } from './unsent.ts';

/** More than this goes below the draft, so that the draft stays on the first screen. */
const SHORT_CONTEXT = 400;
const FEW_FINDINGS = 4;

export interface ReviewPage {
  view: ReviewView;
  person: Person;
  /** The page's own path. */
  url: string;
  /** Why this person can only read, if that is so. */
  closed: string | undefined;
  /** What they have typed so far. */
  form?: ReviewForm | undefined;
  /** What came of their last act. */
  message?: Child;
  surround?: PageContext | undefined;
}

/** What the inbox or a campaign puts around the page. */
export interface PageContext {
  csrf: string | undefined;
  bar: Child;
  above: Child;
  beside?: Child;
  campaign?: { skip: string; compared: ComparedField[] | undefined };
}

export function reviewPage(page: ReviewPage): WebPage {
  const { view, person, closed, surround: around, message } = page;
  return {
    title: view.title,
    bar: around?.bar ?? markup`<span class="who">Reviewing as ${person.name}</span>`,
    main: [
      around?.above,
      heading(view),
      message,
      outcome(page),
      closed === undefined ? answering(page) : reading(page),
    ],
    scripts: [
      'local-times',
      ...(closed === undefined ? (['compose', 'watch-review'] as const) : []),
      ...(around ? (['shortcuts'] as const) : []),
    ],
  };
}

function outcome({ view, person, closed }: ReviewPage): Child {
  const { status, statusText, reason, reviewers } = view;
  if (status !== 'pending') {
    const said = markup`<b>${statusText}</b> ${reason ? markup`<span class="text">${prose(reason)}</span>` : undefined}`;
    return markup`<p class="notice ${toneOf(status)}" id="outcome">${said}</p>`;
  }
  const passed = view.copyStage < view.stage && reviewers.some(({ id }) => id === person.id);
  if (hasApproved(view, person) || passed)
    return notice('good', 'Your approval is recorded. Others have yet to answer.');
  return closed !== undefined && notice('plain', closed);
}

function columns(
  { view, surround: around }: ReviewPage,
  parts: { first: Child; draft: Child; comments: Child; decision?: Child },
): Child {
  const found = view.findings;
  const context = aside('Context', view.context);
  const shortContext = (view.context?.length ?? 0) <= SHORT_CONTEXT;
  const fewWarnings = found.filter(({ severity }) => severity !== 'info').length <= FEW_FINDINGS;
  // Every draft of a campaign goes outside, and a warning on each would teach people to skip warnings.
  const isRoutine = (code: string): boolean =>
    around?.campaign !== undefined && code === 'content.outside_recipient';
  const urgent = found.filter(
    ({ severity, code }) => severity === 'block' || (severity === 'warn' && fewWarnings && !isRoutine(code)),
  );
  const later = found.filter((finding) => !urgent.includes(finding));
  return markup`<div class="columns"><div>
${parts.first}${shortContext && context}${aside('Said of the last round', view.lastRound?.reason)}${findings(urgent)}
${parts.draft}
${findings(later)}${!shortContext && context}${earlierChanges(view)}${parts.comments}
</div><div class="side">${parts.decision}${approvals(view)}${around?.beside}</div></div>`;
}

function reading(page: ReviewPage): Child {
  const { view, person, url, form, surround: around } = page;
  return columns(page, {
    first: form && unsent(form, fieldsOf(view)),
    draft: draft(view, url, {}),
    comments: [objections(view, person, undefined), comments(view, url, undefined)],
    decision:
      around?.campaign &&
      markup`<p><a class="button" href="${around.campaign.skip}" data-key="n">Next draft</a></p>`,
  });
}

/** Names what a browser keeps of unsent typing. It changes once that has been sent, so nothing is offered twice. */
function typingKey(view: ReviewView, person: Person): string {
  const said = view.comments.filter(({ author }) => samePerson(author, person)).length;
  return [view.id, versionOf(view), person.id, said, hasApproved(view, person)].join(':');
}

function answering(page: ReviewPage): Child {
  const { view, person, url, surround: around, form = readForm(new URLSearchParams()) } = page;
  const typed = fittingEdits(view, form);
  const edited = editedContent(view, typed);
  const nav = around?.campaign;
  const warning = edited.problems ? undefined : textHtmlMismatch(view.original, edited.content);
  const body = columns(page, {
    first: [
      unsent({ edits: form.edits.filter(({ id }) => !typed.has(id)) }, fieldsOf(view)),
      warning &&
        markup`<p class="notice wary" role="status">${warning} If that is what you mean, approve it as it is.</p>${hiddenInput('warned', hashJson(edited.content))}`,
    ],
    draft: [
      draft(view, url, {
        editing: { typed, problems: edited.problems ?? {} },
        compared: nav?.compared,
        brief: nav !== undefined,
      }),
      markup`<div id="changes">${ownEdits(view, edited)}</div>`,
    ],
    comments: [objections(view, person, form), comments(view, url, form)],
    decision: nav ? quickDecision(view, form, nav.skip) : decision(view, form, around !== undefined),
  });
  const editing = form.step === 'edit' || typed.size > 0;
  // Enter in a field presses a form's first button, so that one only previews.
  return markup`<form id="review" method="post" action="${url}" autocomplete="off" class="${editing && 'editing'}" data-typing="${typingKey(view, person)}" data-standing="${standingOf(view)}"${page.form && ' data-posted'}>
<button name="step" value="preview" class="unseen" tabindex="-1" aria-hidden="true" formnovalidate>Preview</button>
${hiddenInput('version', versionOf(view))}${hiddenInput('nonce', randomUUID())}${hiddenInput('csrf', around?.csrf)}
<p id="moved" class="notice wary top" role="status" hidden>This review has changed since you opened it. <button name="step" value="preview" formnovalidate>Show it</button></p>
${body}
<div id="tools" hidden><button type="button" id="comment-on">Comment</button><button type="button" id="edit-here">Edit</button></div>
</form>`;
}
