import type { ComparedField, ComparedRun } from '../gate/campaign/differences.ts';
import type { Attachment } from '../gate/content/attachments.ts';
import {
  describeChanges,
  displayValue,
  textWithout,
  type FieldChange,
} from '../gate/content/feedback/changes.ts';
import { valueFields, type Field } from '../gate/content/feedback/fields.ts';
import { isHtmlPath, readableValue } from '../gate/content/html/bodies.ts';
import { reword, wordingOf } from '../gate/content/html/wording.ts';
import { parseJson, type Json } from '../gate/content/json.ts';
import { perContent } from '../gate/content/per-content.ts';
import { isWithin, joinNames, quoted, valueAt } from '../gate/content/pointer.ts';
import type { ReviewView } from '../gate/review/view.ts';
import { revealHidden } from '../gate/text/reveal.ts';
import type { DraftField } from './section.ts';

/** What the list of attachments says of each, by the path within its entry. */
const LISTED: Record<string, (attachment: Attachment) => string | undefined> = {
  filename: ({ filename }) => filename,
  contentType: ({ contentType }) => contentType,
  contentDisposition: ({ contentDisposition }) => contentDisposition,
  cid: ({ cid }) => cid,
  path: ({ location }) => location,
  href: ({ location }) => location,
  'content/sha256': ({ bytes }) => bytes?.sha256,
  'content/size': ({ bytes }) => bytes?.size.toString(),
};

/** The most characters of one draft that are rendered as Markdown. Further fields are shown whole, as their source. */
const MAX_MARKDOWN = 30_000;

/** A key or a file name with its line breaks spelt out, so that it cannot pass for two fields. */
export const onOneLine = (name: string): string => name.replace(/\r?\n/g, '↵');

const ID_HEADERS = { '/messageId': 'Message-ID', '/inReplyTo': 'In-Reply-To', '/references': 'References' };
/** Short and plain enough to be shown whole as small print. */
const PLAIN_IDS = /^<[ -~]{1,250}>$/;

/** A mail's locked message ids. Nobody words or reads them, so they are shown apart from the draft. */
export function messageIds({ content, locked }: ReviewView): { path: string; text: string }[] {
  return Object.entries(ID_HEADERS).flatMap(([path, header]) => {
    const value = locked.includes(path) && valueAt(content, path);
    return typeof value === 'string' && PLAIN_IDS.test(value) ? { path, text: `${header}: ${value}` } : [];
  });
}

const lastRead = perContent<DraftField>();

/** Every value of the draft, apart from its `messageIds` and what the list of attachments already says. */
export const draftFields = (view: ReviewView): DraftField[] =>
  lastRead(view.content, [view.locked, view.schema, view.attachments], () => readDraft(view));

function readDraft(view: ReviewView): DraftField[] {
  const { content, locked, attachments, schema } = view;
  const ids = messageIds(view);
  const listed = new Map(
    Object.entries(LISTED).map(([within, said]) => [within, new Set(attachments.map(said))]),
  );
  function isListed({ path, value }: Field): boolean {
    if (ids.some((id) => id.path === path)) return true;
    const within = attachments.length > 0 && /^\/attachments\/\d+\/(.+)$/.exec(path)?.[1];
    return Boolean(within && listed.get(within)?.has(value));
  }
  let markdownLeft = MAX_MARKDOWN;
  function formatOf({ format, value }: Field): Field['format'] {
    if (format !== 'markdown') return format;
    if (value.length > markdownLeft) return undefined;
    markdownLeft -= value.length;
    return format;
  }
  return valueFields(content, { locked, schema }).flatMap((field, index, all): DraftField | [] => {
    if (field.absent || field.html === 'wording' || isListed(field)) return [];
    // An HTML body is edited through its wording, which a body of images alone does not have.
    const input = field.html && all[index - 1]?.html === 'wording' ? all[index - 1]! : field;
    const { path, name, groups, value, kind, multiline, help } = field;
    const { text, note } = field.html
      ? { text: readableValue(value, path), note: undefined }
      : spell(field.held as Json, field);
    const label = field.html ? joinNames([...groups.map((group) => group.name), name]) : field.label;
    return {
      id: input.id,
      path,
      label: note ? `${label} (${note})` : label,
      name,
      groups,
      note,
      text,
      kind,
      multiline,
      locked: input.locked,
      help,
      format: formatOf(field),
      ...(field.html && { html: { id: field.id, source: value } }),
    };
  });
}

const LIST_NOTES: Record<string, string> = {
  string: 'list',
  number: 'list of numbers',
  boolean: 'list of true or false',
};

/** Spares most text a parse that would throw, which is slow. */
const MAY_BE_JSON = /^(?:-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?|true|false|null|\[[^]*\]|\{[^]*\})$/;

/** A value as text, with a note wherever another value would read the same. */
function spell(value: Json, { path, kind }: Field): { text: string; note?: string } {
  if (kind === 'list' && Array.isArray(value)) {
    if (value.length === 0) return { text: '', note: 'empty list' };
    const text = value.map(displayValue).join('\n');
    // A channel may put a short list on one line, with commas between its items.
    const passesForSeveral = value.length === 1 && text.includes(',');
    if (!text.includes('⟦'))
      return { text, note: passesForSeveral ? 'list of one' : (LIST_NOTES[typeof value[0]] ?? 'list') };
  }
  if (typeof value !== 'string') return { text: JSON.stringify(value).replaceAll('⟦', String.raw`\u27e6`) };
  if (path === '') return { text: value };
  if (value === '') return { text: '', note: 'empty' };
  const hasUnseenEdge = value !== value.trim() && (!value.includes('\n') || value.trim() === '');
  if (hasUnseenEdge || value.includes('⟦U+')) return { text: quoted(value), note: 'in JSON quotes' };
  const read = MAY_BE_JSON.test(value.trim()) ? parseJson(value) : undefined;
  return { text: value, ...(read !== undefined && typeof read !== 'string' && { note: 'text' }) };
}

/** For a channel that cannot draw HTML: the source of each HTML body is one more field, after all that is there to read. */
export function withHtmlSources(draft: DraftField[]): (DraftField & { isSource?: true })[] {
  const sources = draft
    .filter(({ html }) => html)
    .map(({ html, ...field }) => ({
      ...field,
      id: html!.id,
      label: `${field.label} source`,
      text: html!.source,
      isSource: true as const,
    }));
  return [...withoutHtmlSources(draft), ...sources];
}

export const withoutHtmlSources = (draft: DraftField[]): DraftField[] =>
  draft.map((field) => (field.html ? withoutHtml(field) : field));

const withoutHtml = ({ html: _html, ...field }: DraftField): DraftField => field;

/** An edit of an HTML body reads best without the tags, unless it changed more than the words. */
export function asWordingChange(change: FieldChange): FieldChange[] {
  if (!isHtmlPath(change.path)) return [change];
  const [before, after] = [textWithout('added', change.runs), textWithout('removed', change.runs)];
  const exact = { exact: true };
  const reworded = describeChanges(wordingOf(before, exact), wordingOf(after, exact), change.path);
  return reworded.length > 0 && reword(before, wordingOf(after, exact), exact) === after
    ? reworded.map((one) => ({ ...one, label: change.label }))
    : [change];
}

/** A field's text with its departures from the campaign's template marked, unless the marks would spell another text. */
export function markedRuns(
  { path, text }: DraftField,
  compared: ComparedField[] | undefined,
): ComparedRun[] | undefined {
  if (!compared) return undefined;
  const runs = compared
    .filter((field) => isWithin(field.path, path))
    .flatMap(({ runs: own }, index): ComparedRun[] =>
      index > 0 ? [{ kind: 'same', text: '\n' }, ...own] : own,
    );
  if (runs.length === 0) return undefined;
  const spelt = runs.map((run) => (run.kind === 'missing' ? '' : revealHidden(run.text))).join('');
  return spelt === revealHidden(text) ? runs : undefined;
}

export const hasHtml = (view: ReviewView): boolean => draftFields(view).some(({ html }) => html);
