import type { Entry } from './entry.ts';
import type { Sidecar } from './parse-sidecar.ts';

const COUNTED = ['BLOCKER', 'MAJOR', 'MINOR', 'NIT', 'EDIT', 'APPROVE'] as const;

export interface BatchItem {
  id: string;
  kind: 'comment' | 'edit' | 'approve';
  severity: 'BLOCKER' | 'MAJOR' | 'MINOR' | 'NIT';
  block: string;
  quote: string;
  feedback: string;
  before?: string;
  after?: string;
}

/** As `schemas/batch.v1.json` describes it. */
export interface Batch {
  schema: 'batch.v1';
  target: string;
  round: number;
  reviewer: string;
  approved: boolean;
  blocking_open: number;
  counts: Partial<Record<(typeof COUNTED)[number], number>>;
  overall_note: string;
  items: BatchItem[];
}

export function toBatch(
  { reviewer, entries }: Pick<Sidecar, 'reviewer' | 'entries'>,
  target: string,
  round: number,
): Batch {
  const items = entries.filter(({ kind }) => kind !== 'NOTE' && kind !== 'RESOLVED').map(toItem);
  const counts: Batch['counts'] = {};
  for (const name of COUNTED) {
    const { length } = items.filter((item) => labelOf(item) === name);
    if (length > 0) counts[name] = length;
  }
  const blocking = (counts.BLOCKER ?? 0) + (counts.MAJOR ?? 0);
  return {
    schema: 'batch.v1',
    target,
    round,
    reviewer,
    approved: counts.APPROVE !== undefined && blocking === 0,
    blocking_open: blocking,
    counts,
    overall_note: entries
      .filter(({ kind }) => kind === 'NOTE')
      .map(({ quote, feedback }) => [quote.replace(/^(?=.)/gm, '> '), feedback].filter(Boolean).join('\n'))
      .filter(Boolean)
      .join('\n\n'),
    items,
  };
}

export function labelOf({ kind, severity }: BatchItem): (typeof COUNTED)[number] {
  if (kind === 'comment') return severity;
  return kind === 'edit' ? 'EDIT' : 'APPROVE';
}

function toItem(
  { kind, block = '', quote, feedback, before = '', after = '' }: Entry,
  index: number,
): BatchItem {
  const id = `f${index + 1}`;
  const place = { block, quote, feedback };
  if (kind === 'EDIT') return { id, kind: 'edit', severity: 'MINOR', ...place, before, after };
  if (kind === 'APPROVE') return { id, kind: 'approve', severity: 'NIT', ...place };
  // The format has no rejection. As a blocker, it also stops a script that knows only batch.v1.
  if (kind === 'REJECT')
    return { id, kind: 'comment', severity: 'BLOCKER', ...place, feedback: feedback || 'Rejected.' };
  const severity = kind === 'BLOCKER' || kind === 'MAJOR' || kind === 'MINOR' ? kind : 'NIT';
  return { id, kind: 'comment', severity, ...place };
}
