import { formatSize } from '../../../gate/content/attachments.ts';
import {
  abridgeRuns,
  describeChanges,
  type FieldChange,
  type Run,
} from '../../../gate/content/feedback/changes.ts';
import { fields, type Field } from '../../../gate/content/feedback/fields.ts';
import { unlistedFields } from '../../../gate/content/feedback/unlisted-fields.ts';
import { readableValue, textHtmlMismatch } from '../../../gate/content/html/bodies.ts';
import type { Json } from '../../../gate/content/json.ts';
import { labelOf, valueAt } from '../../../gate/content/pointer.ts';
import type { Finding } from '../../../gate/gate.ts';
import type { ReviewView, ShownComment } from '../../../gate/review/view.ts';
import { clip } from '../../../gate/text/format.ts';
import { oneLine } from '../../../gate/text/reveal.ts';
import { heading, line, paragraph, span, type Paragraph, type Span } from '../rich-text.ts';

const FINDING_MARKS = { block: '⛔', warn: '⚠️', info: 'ℹ️' };
const SEVERITY_MARKS = { blocker: '🔴', major: '🟠', minor: '💬', nit: '💬' };
const LAID_OUT = /^[ \t]|\t| {3}/m;

export function headed(title: string, paragraphs: Paragraph[]): Paragraph[] {
  return paragraphs.length === 0 ? [] : [heading(title), ...paragraphs];
}

export function isEditable({ content, locked }: ReviewView): boolean {
  return fields(content, { locked }).some((field) => !field.locked);
}

/** Text of several lines is set apart, so that it cannot pass for another field or for the card's own words. */
export function fieldPassages({ path, label, kind, value }: Field): Paragraph[] {
  const name = label.replace(/\r?\n/g, '↵');
  const text = kind === 'list' && !value.includes(',') ? value.replaceAll('\n', ', ') : value;
  if (path !== '' && text.length <= 150 && !/[\r\n]/.test(text)) {
    return [line(span(`${name}: `, 'label'), text === '' ? span('empty', 'aside') : text)];
  }
  return [
    ...(path === '' ? [] : [heading(name)]),
    paragraph(LAID_OUT.test(text) ? 'preformatted' : 'quote', text),
  ];
}

export function contentPassages(view: ReviewView): Paragraph[] {
  return unlistedFields(fields(view.content), view.attachments)
    .flatMap((field) => (field.html ? htmlFields(view, field) : field))
    .flatMap(fieldPassages);
}

/** An HTML body is read as text that names its link targets, which the wording alone does not, and then as source. */
function htmlFields({ content }: ReviewView, field: Field): Field[] {
  if (field.html === 'wording') return [];
  const value = readableValue(valueAt(content, field.path) as string, field.path);
  return [{ ...field, label: labelOf(field.path), value }, field];
}

export function hasHtml({ content }: ReviewView): boolean {
  return fields(content).some(({ html }) => html);
}

export function oneSidedPassages({ original, content }: ReviewView): Paragraph[] {
  const warning = textHtmlMismatch(original, content);
  return warning ? [heading(`⚠️ ${warning}`)] : [];
}

export function backgroundPassages({ context, recipients }: ReviewView): Paragraph[] {
  return [
    ...(context ? [line(span('Context: ', 'label'), span(context, 'aside'))] : []),
    ...(recipients.length > 0 ? [line(span('Goes to: ', 'label'), recipients.join(', '))] : []),
  ];
}

export function attachmentPassages({ attachments }: ReviewView): Paragraph[] {
  return attachments.map(({ filename, bytes, location }) => {
    const note = bytes ? `${formatSize(bytes.size)}${bytes.size > 0 ? ', in the thread' : ''}` : undefined;
    return line(
      '📎 ',
      span(filename, 'label'),
      '  ',
      span(note ?? `not reviewed: it is read from ${location}`, 'aside'),
    );
  });
}

/** The gravest first, so that a long list never pushes a block off the card. */
export function findingPassages(findings: Finding[]): Paragraph[] {
  return Object.entries(FINDING_MARKS).flatMap(([level, mark]) =>
    findings
      .filter(({ severity }) => severity === level)
      .map(({ detail, path, source }) =>
        line(
          `${mark} `,
          span(level === 'block' ? 'Blocked: ' : '', 'label'),
          span(source === 'model' ? "A model's opinion: " : '', 'label'),
          detail,
          span(path ? `  in ${labelOf(path)}` : '', 'aside'),
        ),
      ),
  );
}

export function changePassages(before: Json, after: Json): Paragraph[] {
  return describeChanges(before, after).map(changePassage);
}

export function changePassage({ path, label, runs }: FieldChange): Paragraph {
  return paragraph(
    'quote',
    span(path === '' ? '' : `${oneLine(label, 200)}: `, 'aside'),
    ...abridgeRuns(runs, 40).flatMap(runSpans),
  );
}

function runSpans({ kind, text }: Run, index: number, runs: Run[]): Span[] {
  if (kind === 'same') return [span(text.replace(/\s*\n\s*/g, ' '))];
  const visible = text.trim() === '' ? text.replace(/\r?\n/g, '↵').replace(/[ \t]/g, '␣') : text;
  return [span(runs[index - 1]?.kind === 'removed' ? ' → ' : ''), span(visible, kind)];
}

export function commentPassage(comment: ShownComment, view: ReviewView, max = Infinity): Paragraph {
  const { id, severity, text, by, anchor, round, open, settled } = comment;
  const about = [
    oneLine(by, 80),
    round < view.round && `round ${round}`,
    anchor &&
      (anchor.quote ? `on “${oneLine(anchor.quote, 50)}”` : `on ${oneLine(labelOf(anchor.path), 50)}`),
    settled &&
      `${settled.how} by ${oneLine(settled.by, 80)}${settled.reason ? `: ${clip(settled.reason, max)}` : ''}`,
  ];
  return line(
    `${settled ? '✔️' : SEVERITY_MARKS[severity]} `,
    ...(open || settled ? [span(id, 'code'), ' '] : []),
    span(`${severity}: `, 'label'),
    clip(text, max),
    span(`  ${about.filter(Boolean).join(', ')}`, 'aside'),
  );
}
