import type { Severity } from '../../gate/gate.ts';
import { isApproval, isCourtesy } from './approval.ts';
import { holds } from './grammar.ts';
import { readRefusal } from './refusal.ts';

export type Phrase =
  | { kind: 'approve' }
  | { kind: 'reject'; reason?: string }
  /** Words before the first "blocker:" or "nit:" come first, as a minor comment. */
  | { kind: 'comment'; comments: { severity: Severity; text: string }[] }
  | { kind: 'resolve'; ids: string[] }
  | { kind: 'confirm'; ids: string[] }
  | { kind: 'waive'; ids: string[]; reason: string }
  /** Mentions a decision without making one. Keep it as a comment, and explain once how to decide. */
  | { kind: 'unclear'; text: string }
  | { kind: 'chatter'; text: string };

const SEVERITY_MARK =
  /(?:^|(?<=[.!;] ))[ \t]{0,8}(?:[-*•] |\d{1,2}[.)] )?[*_]{0,2}(?:\[(blocker|major|minor|nit)\]:?|(blocker|major|minor|nit)(?:pick)?[*_]{0,2}(?: ?:| [-–—] ))(?:[*_]{1,2}(?=\s))?/gim;

const IDS = String.raw`(?<ids>[a-z]\d{1,4}(?:(?:, ?|,? and | & | )[a-z]\d{1,4}){0,50})`;
const RESOLVES = [
  new RegExp(String.raw`^resolved?:? ${IDS}(?<rest>[.,!\n][^]*)?$`, 'i'),
  new RegExp(String.raw`^${IDS}:? (?:is |are )?resolved(?<rest>[.,!\n][^]*)?$`, 'i'),
];
const CONFIRMS = new RegExp(String.raw`^confirm(?:ed)?:? ${IDS}(?<rest>[.,!\n][^]*)?$`, 'i');
const DESPITE = new RegExp(
  String.raw`^[*_\x60]?approved? despite ${IDS}[*_\x60]?(?:[.,!](?=\s|$)| ?$)`,
  'im',
);
const WAIVES = new RegExp(String.raw`^waived?:? ${IDS}(?: ?[:,–—]| - | because )(?<reason>[^]+)$`, 'i');

const MOST_COURTESY_LINES = 20;

function withoutCourtesies(text: string): string {
  const lines = text.split('\n');
  const matters = (line: string, at: number): boolean =>
    Math.min(at, lines.length - 1 - at) >= MOST_COURTESY_LINES || !isCourtesy(line);
  return lines
    .slice(lines.findIndex(matters), lines.findLastIndex(matters) + 1)
    .join('\n')
    .trim();
}

const idsOf = (ids: string): string[] => [...new Set(ids.toLowerCase().match(/[a-z]\d+/g))];

/** Splits "approve despite c1, c2" from the rest of a reply, which decides whether it counts. */
export function readDespite(text: string): { confirms?: string[]; rest: string } {
  const ids = DESPITE.exec(text.trim())?.groups?.ids;
  return ids ? { confirms: idsOf(ids), rest: text.trim().replace(DESPITE, '') } : { rest: text };
}

function readSettlement(text: string): Phrase | undefined {
  const confirmed = CONFIRMS.exec(text)?.groups;
  if (confirmed?.ids && isCourtesy(confirmed.rest ?? ''))
    return { kind: 'confirm', ids: idsOf(confirmed.ids) };

  const resolved = RESOLVES.map((pattern) => pattern.exec(text)?.groups).find(Boolean);
  if (resolved?.ids && isCourtesy(resolved.rest ?? '')) return { kind: 'resolve', ids: idsOf(resolved.ids) };

  const waived = WAIVES.exec(text)?.groups;
  const reason = waived?.reason?.trim() ?? '';
  if (!waived?.ids || isCourtesy(reason) || reason.endsWith('?')) return undefined;
  return { kind: 'waive', ids: idsOf(waived.ids), reason };
}

function readComments(text: string): Phrase | undefined {
  const marks = [...text.matchAll(SEVERITY_MARK)];
  const comments = marks
    .map((mark, index) => ({
      severity: (mark[1] ?? mark[2] ?? '').toLowerCase() as Severity,
      text: text.slice(mark.index + mark[0].length, marks[index + 1]?.index).trim(),
    }))
    .filter((comment) => !/^(?:none|n\/a)?\.?$/i.test(comment.text));
  if (comments.length === 0) return undefined;
  const preface = text.slice(0, marks[0]?.index).trim();
  if (!isCourtesy(preface)) comments.unshift({ severity: 'minor', text: preface });
  return { kind: 'comment', comments };
}

/**
 * Reads what a person typed, without quotes or signature. It approves only when all of the text is an
 * unconditional approval. A rejection outranks an objection, which outranks everything else.
 */
export function readPhrase(typedText: string, shared = false): Phrase {
  const text = typedText
    .replace(/\r\n?/g, '\n')
    .replace(/[\u00a0\u202f]/g, ' ')
    .trim();
  if (isApproval(text, shared)) return { kind: 'approve' };
  const core = withoutCourtesies(text);
  const refusal = readRefusal(core);
  if (refusal) return { kind: 'reject', ...refusal };
  return (
    readComments(core) ??
    readSettlement(core) ?? { kind: holds(core, 'mentions') ? 'unclear' : 'chatter', text }
  );
}
