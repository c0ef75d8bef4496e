import type { Draft, DraftItem } from './draft.ts';
import type { PageData } from './page-data.ts';

// Text that must be fenced, or the parser could take it for a heading, label, quote, comment or edit.
const MISREADABLE =
  /^[^\p{L}\d\n]*[#>]|^[-+=*_]|```|~~~|<!--|[\p{Cf}\r]|block|major|reject|^\P{L}*(?:b\d|x\]|blo|maj|rej|crit|minor|nit|edit|not[e ]|changes|approve|resolve|review|before|after)/imu;

export function writeSidecar(
  draft: Draft,
  page: Omit<PageData, 'source' | 'storageKey' | 'sidecarName'>,
): string {
  const reviewer = draft.reviewer.replace(/\s+/g, ' ').trim();
  const sections = draft.items.map(writeItem);
  for (const { reference, severity, by, block, quote, text } of page.earlier) {
    if (draft.resolved.includes(reference)) sections.push(`## RESOLVED ${reference}`);
    // Omitting one's own objection would resolve it, so unresolved ones are repeated.
    else if (by.toLowerCase() === reviewer.toLowerCase()) {
      const kind = severity === 'major' ? 'MAJOR' : 'BLOCKER';
      sections.push(writeItem({ kind, block, quote: block && quote, text }));
    }
  }
  const note = draft.note.trim();
  if (draft.verdict === 'reject') sections.push(section('## REJECT', prose(note)));
  else if (note) sections.push(section('## NOTE', prose(note)));
  if (draft.verdict === 'approve') sections.push('## APPROVE');

  const header = section(
    `<!-- human-gate:v1 target=${page.name.replaceAll('-->', '')} round=${page.round} -->`,
    `<!-- human-gate:text sha256=${page.textHash} -->`,
    `reviewer: ${reviewer}`,
  );
  return `${[header, ...sections].join('\n\n')}\n`;
}

function writeItem(item: DraftItem): string {
  const heading = `## ${item.kind} ${item.block}`.trim();
  if (item.kind === 'EDIT') {
    const remark = prose(item.text);
    return section(
      heading,
      side('- before:', item.before),
      side('+ after:', item.after),
      remark && `\n${remark}`,
    );
  }
  const quote = item.quote.replace(/\s+/g, ' ').trim().replaceAll('<!--', '\\<!--');
  return section(heading, quote && `> ${quote}`, prose(item.text));
}

function side(label: string, value: string): string {
  const isPlain = /^\S(?:[^\r\n]*\S)?$/.test(value) && !value.includes('<!--');
  return isPlain ? `${label} ${value}` : `${label}\n${fenced(value)}`;
}

function prose(written: string): string {
  const text = written.trim();
  return MISREADABLE.test(text.normalize('NFKC')) || /[^\S\n]\n|\n[^\S\n]/.test(text) ? fenced(text) : text;
}

function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const mark = '`'.repeat(longest + 1);
  return `${mark}verbatim\n${text}\n${mark}`;
}

function section(...lines: string[]): string {
  return lines.filter(Boolean).join('\n');
}
