import type { Splice } from '../../../gate/content/feedback/apply.ts';
import { quoteFinder } from '../document/find-text.ts';
import type { ReviewedDocument } from '../document/read-document.ts';
import { toSplices } from '../document/splices.ts';
import type { Sidecar } from './parse-sidecar.ts';
import { excerpt, type SidecarProblem } from './problem.ts';

export type CheckedSidecar = { text: string; problems: SidecarProblem[]; splices: Splice[] };

/** Checks a sidecar against the reviewed text. Returns its edits only if it has no problems. */
export function checkSidecar(sidecar: Sidecar, document: ReviewedDocument): CheckedSidecar {
  const { name, blocks, source: text } = document;
  const problems = [...sidecar.problems];
  const target = sidecar.target?.split(/[\\/]/).at(-1)?.slice(0, 300);
  if (target !== undefined && target.normalize() !== name.normalize()) {
    problems.push({ message: `The sidecar is for ${target}, not for ${name}.` });
    return { text, problems, splices: [] };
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
  return { text, problems: all, splices: all.length > 0 ? [] : edits.splices };
}

export function describeProblems(problems: SidecarProblem[]): string[] {
  return problems
    .toSorted((a, b) => (a.line ?? 0) - (b.line ?? 0))
    .map(({ line, message }) => (line ? `Line ${line}: ${message}` : message));
}
