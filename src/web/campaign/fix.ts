import type { FixOffer } from '../../gate/campaign/fix-once.ts';
import { approversOf } from '../../gate/campaign/waiting-for.ts';
import { leaves } from '../../gate/content/content.ts';
import type { ReviewView } from '../../gate/review/view.ts';
import { describeFix } from '../../present/campaign.ts';
import { asWordingChange } from '../../present/draft.ts';
import { namesOf } from '../../present/section.ts';
import type { WebPage } from '../layout.ts';
import { hiddenInput, markup, prose, type Child } from '../markup/markup.ts';
import { changeRows } from '../review/sections.ts';
import { campaignPage, tick, type CampaignNav } from './pages.ts';

const CONTEXT_LENGTH = 50;

/** Drafts from one template share a title, so their recipient tells them apart. */
function recipientOf({ content, recipients }: ReviewView): string | undefined {
  const to = leaves(content).find(
    ({ path, value }) => /^\/to(?:\/|$)/i.test(path) && typeof value === 'string',
  );
  return (to?.value as string | undefined) ?? recipients[0];
}

function voidedTag(view: ReviewView): Child {
  const approvers = approversOf(view);
  return (
    approvers.length > 0 &&
    markup`<span class="tag warning">Voids the approval by ${namesOf(approvers)}</span>`
  );
}

/** The edit just made, previewed in each other draft that holds the same words. */
export function fixOfferPage(nav: CampaignNav, offer: FixOffer, message: Child): WebPage {
  const { title, text } = describeFix(offer);
  const replacements = offer.replacements.map(
    ({ was, now }) => markup`<li class="text"><del>${prose(was)}</del> → <ins>${prose(now)}</ins></li>`,
  );
  const previews = offer.drafts.map(
    ({ view, changes }) =>
      markup`<li>${tick(view, markup`<span dir="auto">${view.title} <span class="soft">${recipientOf(view)}</span> ${voidedTag(view)}</span>`)}
<ul class="changed">${changeRows(changes.flatMap(asWordingChange), CONTEXT_LENGTH)}</ul></li>`,
  );
  return campaignPage(nav, title, [
    message,
    markup`<h1>${title}</h1>
<form method="post" action="${nav.home}/fix" autocomplete="off">${hiddenInput('screen', offer.token)}${hiddenInput('csrf', nav.csrf)}
<div class="card"><ul>${replacements}</ul><p class="soft">${text}</p></div>
<div class="card"><ul class="rows previews">${previews}</ul></div>
<div class="actions"><button id="send" class="primary" name="act" value="fix">Change the ticked drafts</button><a class="button" href="${nav.home}/next" data-key="n">No, go on</a></div></form>`,
  ]);
}
