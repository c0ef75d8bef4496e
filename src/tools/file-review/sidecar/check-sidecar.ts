import type { Splice } from '../../../gate/content/feedback/apply.ts';
import { quoteFinder } from '../document/find-text.ts';
import type { ReviewedDocument } from '../document/read-document.ts';
import { toSplices } from '../document/splices.ts';
import type { Sidecar } from './parse-sidecar.ts';
import { excerpt, type SidecarProblem } from './problem.ts';

/** Holds a sidecar against the text that was reviewed: everything that makes it unsound or, if nothing does, its edits. */
export function checkSidecar(
  sidecar: Sidecar,
  document: ReviewedDocument,
): { problems: SidecarProblem[]; splices: Splice[] } {
  const { name, blocks } = document;
  const problems = [...sidecar.problems];
  const target = sidecar.target?.split(/[\\/]/).at(-1)?.slice(0, 300);
  if (target !== undefined && target.normalize() !== name.normalize()) {
    return {
      problems: [...problems, { message: `The sidecar is for ${target}, not for ${name}.` }],
      splices: [],
    };
  }
  if (!sidecar.entries.some(({ kind, feedback, quote }) => kind !== 'NOTE' || feedback || quote)) {
    problems.push({ message: 'The sidecar says nothing. Add a comment, an edit or "## APPROVE".' });
  }

  const findQuote = quoteFinder(document);
  for (const { line, block, quote } of sidecar.entries) {
    if (block && !blocks.has(block)) {
      problems.push({ line, message: `${name} has no block ${block}. Its last is b${blocks.size}.` });
    }
    if (quote && !findQuote(quote, block)) {
      problems.push({ line, message: `The quote ${excerpt(quote)} is not in ${name}.` });
    }
  }
  const edits = toSplices(document, sidecar.entries);
  const all = [...problems, ...edits.problems];
  return { problems: all, splices: all.length > 0 ? [] : edits.splices };
}

/** In the order of the sidecar's lines, each starting with its line number. */
export function describeProblems(remarks: SidecarProblem[]): string[] {
  return remarks
    .toSorted((a, b) => (a.line ?? 0) - (b.line ?? 0))
    .map(({ line, message }) => (line ? `Line ${line}: ${message}` : message));
}
