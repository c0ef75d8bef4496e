import { ATTACHMENTS_PATH, formatSize, type Attachment } from '../../../gate/content/attachments.ts';
import { abridgeRuns, describeChanges } from '../../../gate/content/feedback/changes.ts';
import { fields } from '../../../gate/content/feedback/fields.ts';
import { textHtmlMismatch, readableValue } from '../../../gate/content/html/bodies.ts';
import type { Json } from '../../../gate/content/json.ts';
import { labelOf } from '../../../gate/content/pointer.ts';
import type { Finding } from '../../../gate/gate.ts';
import type { ReviewView, ShownComment } from '../../../gate/review/view.ts';
import type { Block, Tone } from './blocks.ts';

/** What the list of attachments says in its own way. */
const LISTED = new RegExp(`^${ATTACHMENTS_PATH}/\\d+/(?:filename|contentType|content/(?:sha256|size))$`);

const FINDINGS: Record<Finding['severity'], { tone: Tone; name: string }> = {
  block: { tone: 'bad', name: 'Blocked' },
  warn: { tone: 'warning', name: 'Warning' },
  info: { tone: 'plain', name: 'Note' },
};

export const section = (heading: string, blocks: Block[]): Block[] =>
  blocks.length === 0 ? [] : [{ kind: 'heading', text: heading }, ...blocks];

const capitalised = (text: string): string =>
  text.replace(/^[a-z]+$/, (word) => word.replace(/./, (first) => first.toUpperCase()));

export function contentBlock({ content, attachments }: ReviewView): Block {
  const isListed = (path: string): boolean =>
    LISTED.test(path) && (content as { attachments: Json[] }).attachments.length === attachments.length;
  return {
    kind: 'fields',
    fields: fields(content)
      .filter(({ path }) => attachments.length === 0 || !isListed(path))
      .flatMap(({ path, label, value, html }) => {
        if (!html) return { label: path && capitalised(label), value };
        const name = labelOf(path).replace(/^html$/i, 'HTML');
        const text = { label: `${name}, as text`, value: readableValue(value, path) };
        return html === 'source' ? [text, { label: `${name} source`, value }] : [];
      })
      .map(({ label, value }) => ({ label, value: value || '(empty)' })),
  };
}

export function oneSidedBlocks({ original, content }: ReviewView): Block[] {
  const text = textHtmlMismatch(original, content);
  return text ? [{ kind: 'notice', tone: 'warning', label: 'Warning', text }] : [];
}

export function changeBlocks(before: Json | undefined, after: Json): Block[] {
  return (before === undefined ? [] : describeChanges(before, after)).map(({ label, runs }) => ({
    kind: 'change',
    label: capitalised(label),
    runs: abridgeRuns(runs, 80),
  }));
}

export function findingBlock({ severity, detail, path, source }: Finding): Block {
  const { tone, name } = FINDINGS[severity];
  const label = `${source === 'model' ? "A model's opinion" : name}${path ? ` (${labelOf(path)})` : ''}`;
  return { kind: 'notice', tone, label, text: detail };
}

export function commentBlock({ id, severity, by, text, anchor, open }: ShownComment): Block {
  return {
    kind: 'notice',
    tone: open ? 'bad' : 'plain',
    label: `${id} · ${severity} · ${by}`,
    text: anchor ? `On ${anchor.quote ? `"${anchor.quote}"` : labelOf(anchor.path)}:\n${text}` : text,
  };
}

export function attachmentBlock(
  { filename, contentType, bytes, location }: Attachment,
  attached: boolean,
): Block {
  if (!bytes) {
    const text = `Not reviewed: it will be fetched from ${location} when the draft is sent, and cannot be opened here.`;
    return { kind: 'notice', tone: 'warning', label: filename, text };
  }
  const about = [contentType, formatSize(bytes.size)].filter(Boolean).join(', ');
  const text = `${about}. ${attached ? 'Attached to this mail.' : 'Open it on the review page.'}`;
  return { kind: 'notice', tone: 'plain', label: filename, text };
}
