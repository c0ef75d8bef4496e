import type { ComparedField } from '../../gate/campaign/differences.ts';
import type { Step } from '../../gate/campaign/flow.ts';
import type { ReviewView } from '../../gate/review/view.ts';
import { describeList, LEFT_OUT } from '../../present/campaign.ts';
import { describeReview } from '../../present/describe-review.ts';
import type { WebPage } from '../layout.ts';
import { hiddenInput, markup, type Child } from '../markup/markup.ts';
import { LEGEND } from '../review/draft.ts';
import { sectionHtml } from '../review/sections.ts';
import { campaignPage, leftOutList, progressBar, tick, type CampaignNav } from './pages.ts';

function entry({ home }: CampaignNav, view: ReviewView, compared: ComparedField[] | undefined): Child {
  const url = `${home}/reviews/${view.id}`;
  const sections = describeReview(view).map((section) => {
    const drawn = sectionHtml(section, view, url, { compared, brief: true });
    return section.layout === 'changes'
      ? markup`<details class="history"><summary class="soft">${section.title}</summary>${drawn}</details>`
      : drawn;
  });
  return markup`<li class="card entry"><div class="top">
${tick(view, markup`<b dir="auto">${view.title}</b>`)}<a href="${url}">Edit or reject</a></div>${sections}</li>`;
}

/** Each draft whole, and the one button, below them all, that approves these versions. */
export function listPage(
  nav: CampaignNav,
  { offer, progress }: Extract<Step, { kind: 'list' }>,
  message: Child,
  compare: (view: ReviewView) => ComparedField[] | undefined,
): WebPage {
  const { token, drafts: shown, leftOut } = offer;
  const { title, text } = describeList(offer);
  const compared = shown.map(compare);
  // Enter in a box presses a form's first button, so that one does nothing.
  const form = markup`<form method="post" action="${nav.home}/list" autocomplete="off">${hiddenInput('screen', token)}${hiddenInput('csrf', nav.csrf)}
<button disabled hidden></button>
<p class="soft">Untick any that should wait. ${compared.some(Boolean) && LEGEND}</p>
<ul class="entries">${shown.map((view, index) => entry(nav, view, compared[index]))}</ul>
<button class="primary approves" name="act" value="approve">Approve the ticked drafts</button>
<p class="soft">${text}</p></form>`;
  return campaignPage(nav, title, [
    progressBar(progress, markup`<a href="${nav.home}/next">One at a time</a>`),
    message,
    markup`<h1>${title}</h1>`,
    shown.length > 0 ? form : markup`<p>${text}</p>`,
    leftOutList(nav, LEFT_OUT.ofList, leftOut),
  ]);
}
