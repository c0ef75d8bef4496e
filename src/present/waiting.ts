import { campaignOf, groupByCampaign, type Campaign } from '../gate/campaign/campaign.ts';
import { leaves } from '../gate/content/content.ts';
import { isHtmlPath, readableValue } from '../gate/content/html/bodies.ts';
import { preheaderOf } from '../gate/content/html/preheader.ts';
import type { ReviewView } from '../gate/review/view.ts';
import { oneLine } from '../gate/text/reveal.ts';
import { campaignTitle, draftCount } from './campaign.ts';
import { askedBy, positionFacts } from './describe-review.ts';

export const NOTHING_WAITS = 'Nothing waits for you';

/** One review in a list, or all the drafts of one campaign. */
export interface ReviewRow {
  /** For a campaign, the draft that is due first. */
  view: ReviewView;
  /** Set when the row stands for several drafts. `size` is such as "20 drafts". */
  group?: { campaign: Campaign; size: string };
  title: string;
  /** Empty when it would repeat the title. */
  excerpt: string;
  /** The first says who asks. */
  facts: string[];
  /** The newest remark, with its author. */
  remark?: string;
}

export function reviewRow(view: ReviewView): ReviewRow {
  const { title, status, statusText, quorum, approvals, needsReason } = view;
  const excerpt = excerptOf(view);
  const facts = [
    `Asked by ${askedBy(view)}`,
    ...positionFacts(view),
    status === 'pending' ? quorum > 1 && `${approvals.length} of ${quorum} approvals` : statusText,
    status === 'pending' && needsReason && 'Blocked by a check',
  ];
  return {
    view,
    title,
    excerpt: excerpt === title ? '' : excerpt,
    facts: facts.filter((fact) => fact !== false),
    ...newestRemark([view]),
  };
}

/** The first rows of a waiting list, in the order of `views`. `rest` says how many drafts did not fit. */
export function waitingRows(
  views: ReviewView[],
  maxRows: number,
): { rows: ReviewRow[]; rest: string | undefined } {
  const groups = groupByCampaign(views);
  const rows = groups.slice(0, maxRows).map(([view, ...others]): ReviewRow => {
    const campaign = campaignOf(view);
    if (!campaign || others.length === 0) return reviewRow(view);
    return {
      view,
      group: { campaign, size: draftCount(others.length + 1) },
      title: campaignTitle(campaign.name, view.outside),
      excerpt: `${view.title}, and ${others.length} more`,
      facts: [`Asked by ${askedBy(view)}`],
      ...newestRemark([view, ...others]),
    };
  });
  const hidden = groups.slice(maxRows).flat().length;
  return { rows, rest: hidden > 0 ? `And ${draftCount(hidden)} more, due later.` : undefined };
}

function newestRemark(views: ReviewView[]): Pick<ReviewRow, 'remark'> {
  const remarks = views.flatMap(({ comments }) => comments.filter(({ remark }) => remark));
  const newest = remarks.at(-1);
  const more = remarks.length > 1 ? ` (and ${remarks.length - 1} more)` : '';
  return newest ? { remark: `${oneLine(newest.by, 80)}: ${oneLine(newest.text, 200)}${more}` } : {};
}

/** The start of the longest text, which is the body of most drafts. As in a mailbox, a preheader takes its place. */
function excerptOf({ content }: ReviewView): string {
  const longest = leaves(content).reduce<{ path: string; value: string }>(
    (best, { path, value }) =>
      typeof value === 'string' && value.length > best.value.length ? { path, value } : best,
    { path: '', value: '' },
  );
  const start = longest.value.slice(0, 20_000);
  return ((isHtmlPath(longest.path) && preheaderOf(start)) || readableValue(start, longest.path))
    .trimStart()
    .slice(0, 200)
    .toWellFormed()
    .replace(/\s+/g, ' ')
    .trimEnd();
}
