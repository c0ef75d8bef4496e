import type { ComparedField } from '../../gate/campaign/differences.ts';
import type { Step } from '../../gate/campaign/flow.ts';
import type { ReviewView } from '../../gate/review/view.ts';
import { layOutList } from '../../present/campaign-table.ts';
import { describeList, heldBack, LEFT_OUT, TABLE } from '../../present/campaign.ts';
import { describeReview } from '../../present/describe-review.ts';
import type { WebPage } from '../layout.ts';
import { hiddenInput, markup, type Child } from '../markup/markup.ts';
import { LEGEND } from '../review/draft.ts';
import { sectionHtml } from '../review/sections.ts';
import { campaignPage, leftOutList, openButton, progressBar, tick, type CampaignNav } from './pages.ts';
import { draftTable } from './table.ts';

function entry({ home }: CampaignNav, view: ReviewView, compared: ComparedField[] | undefined): Child {
  const url = `${home}/reviews/${view.id}`;
  const sections = describeReview(view).map((section) => {
    const drawn = sectionHtml(section, view, url, { compared, brief: true });
    return section.layout === 'changes'
      ? markup`<details class="history"><summary class="soft">${section.title}</summary>${drawn}</details>`
      : drawn;
  });
  return markup`<li class="card entry"><div class="top">
${tick(view, markup`<b dir="auto">${view.title}</b>`)}${openButton(view.id, 'Edit or reject')}</div>${sections}</li>`;
}

/** Every word of each draft, and the one button, below them all, that approves these versions. */
export function listPage(
  nav: CampaignNav,
  { offer, progress }: Extract<Step, { kind: 'list' }>,
  message: Child,
  compare: (view: ReviewView) => ComparedField[] | undefined,
): WebPage {
  const { token, drafts: shown, leftOut } = offer;
  const { title, text } = describeList(offer);
  const { whole, tables } = layOutList(shown);
  const compared = whole.map(compare);
  const drafts = markup`<p class="soft">Untick any that should wait. ${heldBack(offer)} ${compared.some(Boolean) && LEGEND}</p>
${whole.length > 0 && tables.length > 0 && markup`<h2>${TABLE.whole}</h2>`}
<ul class="entries">${whole.map((view, index) => entry(nav, view, compared[index]))}</ul>
${tables.map(draftTable)}
<button class="primary approves" name="act" value="approve">Approve the ticked drafts</button>`;
  // Enter in a box presses a form's first button, so that one does nothing.
  const form = markup`<form id="list" method="post" action="${nav.home}/list" data-aside="${nav.home}/aside" autocomplete="off">
<button disabled hidden></button>${hiddenInput('screen', token)}${hiddenInput('csrf', nav.csrf)}
${progressBar(progress, openButton('next', 'One at a time'))}${message}<h1>${title}</h1>
${shown.length > 0 && drafts}<p class="soft">${text}</p>
${shown.length === 0 && markup`<button class="primary" name="open" value="next">Review the next draft</button>`}
${leftOutList(nav, LEFT_OUT.ofList, leftOut)}</form>`;
  return campaignPage(nav, title, form, ['set-aside']);
}
