import { quoteFinder } from '../document/find-text.ts';
import type { Span } from '../document/part.ts';
import { blockAt, type ReviewedDocument } from '../document/read-document.ts';
import type { EarlierObjection } from './browser/page-data.ts';
import { renderReviewPage, type ReviewPage } from './review-page.ts';

type Round = Pick<
  ReviewPage,
  'round' | 'maxRounds' | 'textHash' | 'sidecarName' | 'sidecarPath' | 'storageKey'
> & {
  earlier: Omit<EarlierObjection, 'block'>[];
  /** The text of the round before, against which changed blocks are marked. */
  previous?: ReviewedDocument | undefined;
};

export function buildPage(document: ReviewedDocument, { earlier, previous, ...round }: Round): string {
  const { name, source } = document;
  const known = previous && new Set(previous.parts.map((part) => sourceOf(previous, part)));
  const parts = document.parts.map((part) => ({
    ...part,
    html: part.html(),
    changed: known ? !known.has(sourceOf(document, part)) : false,
  }));
  const findQuote = quoteFinder(document);
  const blockOf = (quote: string): string => blockAt(document, findQuote(quote)?.start);
  const notices = [
    document.tooComplex && `This file is shown as written, because ${document.tooComplex}.`,
    document.format === 'html' &&
      'The preview leaves out styles, scripts, frames and comments. Source shows all.',
    parts.some(({ id, changed }) => id && changed) &&
      'Blocks with a green number changed since the last round.',
  ];
  return renderReviewPage({
    ...round,
    name,
    source,
    parts,
    earlier: earlier.map((objection) => ({ ...objection, block: blockOf(objection.quote) })),
    notice: notices.filter(Boolean).join(' '),
  });
}

const sourceOf = ({ source }: ReviewedDocument, { start, end }: Span): string => source.slice(start, end);
