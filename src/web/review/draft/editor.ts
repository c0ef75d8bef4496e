import { byPath } from '../../../gate/content/by-path.ts';
import { fields, type Field } from '../../../gate/content/feedback/fields.ts';
import { isWithin, joinNames } from '../../../gate/content/pointer.ts';
import type { ReviewView } from '../../../gate/review/view.ts';
import { revealHidden } from '../../../gate/text/reveal.ts';
import type { FormField } from '../../../present/review-form.ts';
import type { DraftField } from '../../../present/section.ts';
import { hiddenInput, markup, prose, type Child } from '../../markup/markup.ts';
import { inputValue, startedFrom, type Typing } from '../typing.ts';
import { control, hintFor } from './controls.ts';
import { fieldRow, layOut, rowClass } from './reading.ts';
import { threadHtml } from './threads.ts';
import { addGroups, isGroup, keyOf, treeOf, type Group } from './tree.ts';
import { htmlSource, previewFrame, threadsOn, type DraftOptions } from './value.ts';

const LOCKED = markup` <span class="tag">locked</span>`;
const SOME_AT_A_TIME = markup`<p class="soft">This draft is large, so only some values have inputs at a time. Press Edit beside any other. Your edits are kept.</p>`;

/** The inputs of a draft, with what the person has typed into them. */
export interface Editing extends Typing {
  /** To be shown beside their fields, by field id. */
  problems: Record<string, string>;
  /** The id of the field that takes the focus. */
  focus: string | undefined;
  /** In a large draft, the paths that are shown as text until the person asks for their inputs. */
  closed: Set<string>;
}

type Row = Pick<Field, 'path' | 'groups'> & ({ input: FormField } | { shown: DraftField });

/** The first input of what a toggle has just added. */
export function firstInputOf(toggleId: string, { fields: all }: Typing): string | undefined {
  const toggle = all.find(({ id, role, value }) => id === toggleId && role !== 'remove' && value !== '');
  const isAdded = ({ path, kind, format }: Field): boolean =>
    toggle?.role === 'json' ? format === 'json' : kind !== 'toggle' && isWithin(path, toggle!.path);
  return toggle && all.find(isAdded)?.id;
}

/** The draft as a form, laid out like its text. What is locked is shown as text. */
export function editorHtml(
  view: ReviewView,
  draft: DraftField[],
  editing: Editing,
  options: DraftOptions,
): Child {
  const { closed } = editing;
  const open = editing.fields.filter(({ path }) => !closed.has(path));
  const rows = rowsOf(view, draft, open, editing.values);
  const groupPaths = new Set<string>();
  for (const row of rows) addGroups(groupPaths, row);
  const valuePaths = new Set(rows.filter((row) => !isToggle(row)).map(({ path }) => path));
  // A toggle goes with the group or value that it adds to or removes. Without one it has a row of its own.
  const hasOwner = (path: string): boolean => path !== '' && (groupPaths.has(path) || valuePaths.has(path));
  const toggles = byPath(
    open.filter(({ kind, path }) => kind === 'toggle' && hasOwner(path)),
    ({ path }) => path,
  );
  const readAt = byPath(draft, ({ path }) => path);
  const togglesOf = (path: string, adding: boolean): Child =>
    toggles(path)
      .filter((toggle) => isAdding(toggle) === adding)
      .map((toggle) => toggleButton(view, toggle, options.url, !adding));
  const locks = new Set(view.locked);
  const drawn = new Set<string>();

  function draw(node: Row | Group<Row>): Child {
    if (isGroup(node))
      return markup`<div class="group${node.list && ' list'}"><div class="top"><div class="name">${titleOf(node)}</div>${togglesOf(node.path, false)}</div>
<div class="inside">${layOut(node.children, draw)}${togglesOf(node.path, true)}</div></div>`;
    if ('input' in node && isToggle(node)) return toggleRow(view, node.input, options.url);
    // A path can have several inputs, and what belongs to it goes with the first.
    const isFirst = !drawn.has(node.path);
    drawn.add(node.path);
    const buttons = isFirst &&
      !groupPaths.has(node.path) && [togglesOf(node.path, false), togglesOf(node.path, true)];
    if ('shown' in node) {
      if (closed.has(node.path)) return fieldRow(node.shown, options, { button: editButton(node.shown) });
      const isLocked = locks.has('') || [node, ...node.groups].some(({ path }) => locks.has(path));
      return [
        fieldRow(node.shown, options, { tag: isLocked && LOCKED, hasFocus: node.shown.id === editing.focus }),
        buttons,
      ];
    }
    const read = isFirst ? readAt(node.path)[0] : undefined;
    return inputRow(view, node.input, editing, options, read, buttons);
  }

  const tree = treeOf(rows.filter((row) => !isToggle(row) || !hasOwner(row.path)));
  const body = layOut(tree, draw);
  const homeless = options.threads?.filter(({ field }) => !drawn.has(field.path));
  return [closed.size > 0 && SOME_AT_A_TIME, body, homeless?.map(threadHtml)];
}

/** An item's name is its number from 1, and its key is its number from 0. */
const titleOf = (node: { name: string; path: string }): string =>
  node.name === String(Number(keyOf(node)) + 1) ? `Item ${node.name}` : node.name;
const isToggle = (row: Row): boolean => 'input' in row && row.input.kind === 'toggle';
const isAdding = ({ role, value }: Field): boolean => role === 'add' && value === '';

function rowsOf(
  view: ReviewView,
  draft: DraftField[],
  editable: FormField[],
  values: Typing['values'],
): Row[] {
  const inputs = new Map(editable.map((field) => [field.id, field]));
  const unshown = new Map(draft.map((field) => [field.path, field]));
  for (const { path, absent } of editable) if (!absent) unshown.delete(path);
  return fields(view.content, view, values).flatMap(({ id, path, groups }): Row[] => {
    const [input, shown] = [inputs.get(id), unshown.get(path)];
    if (input) return [{ path, groups, input }];
    unshown.delete(path);
    return shown ? [{ path, groups, shown }] : [];
  });
}

/** A label whose groups only a screen reader is told, since the eye has them around it. */
function withoutGroups({ label, groups }: Field): Child {
  const prefix = groups.map(({ name }) => `${name} › `).join('');
  const at = prefix === '' ? -1 : label.indexOf(prefix);
  return at < 0
    ? label
    : markup`${label.slice(0, at)}<span class="unseen">${prefix}</span>${label.slice(at + prefix.length)}`;
}

/** A screen reader is told the nearest groups, such as the list and the item. All of them would swell a deep draft's page. */
function editButton({ id, name, groups }: DraftField): Child {
  const place = joinNames([...groups.slice(-2).map((group) => group.name), name]);
  return markup`<button name="edit-near" value="${id}" class="quiet" formnovalidate aria-label="Edit ${place}">Edit</button>`;
}

function toggleButton(view: ReviewView, toggle: Field, url: string, short = false): Child {
  const { id, label, value } = toggle;
  const verb = label.split(' ', 1).join();
  const words = short
    ? markup`${verb}<span class="unseen">${label.slice(verb.length)}</span>`
    : withoutGroups(toggle);
  return markup`<button id="toggle-${id}" name="toggle" value="${id}" class="${isAdding(toggle) ? 'adds' : 'quiet'}" formnovalidate formaction="${url}#toggle-${id}">${words}</button>${value !== '' && hiddenInput(id, value)}${hiddenInput(`was-${id}`, startedFrom(view, toggle))}`;
}

function toggleRow(view: ReviewView, toggle: Field, url: string): Child {
  const isRemoved = toggle.role === 'remove' && toggle.value !== '';
  return markup`<div class="toggle${isRemoved && ' removed top'}">${isRemoved && markup`<span><s>${titleOf(toggle)}</s> will be removed</span>`}${toggleButton(view, toggle, url, isRemoved)}</div>`;
}

function inputRow(
  view: ReviewView,
  field: FormField,
  { typed, problems, focus }: Editing,
  options: DraftOptions,
  read: DraftField | undefined,
  buttons: Child,
): Child {
  const { id, path, kind, multiline, help, absent, required } = field;
  const revealed = revealHidden(field.value);
  const shown = inputValue(field, revealed);
  const value = typed.get(id) ?? shown;
  const hint = [help, hintFor(field, value)].filter(Boolean).join(' ');
  const state = markup` aria-describedby="problem-${id}${hint && ` hint-${id}`}"${id in problems && markup` aria-invalid="true"`}${id === focus && ' autofocus'}`;
  // Where an input cannot spell out hidden characters, the text that does stays beside it.
  const spelt = shown !== revealed && markup`<div class="text">${prose(revealed)}</div>`;
  const html = read?.html;
  const update =
    html &&
    markup`<button class="unscripted" formnovalidate formaction="${options.url}/preview/${html.id}" formtarget="preview-${html.id}">Show my edits in the preview</button>`;
  const threads = read && threadsOn(field, options);
  return markup`${html && previewFrame(html, options, update)}<div class="${rowClass(field, multiline && kind === 'text')}${typed.has(id) && ' edited'}" data-field="${id}">
<div class="name${path === '' && !absent && ' unseen'}"><span id="name-${id}">${withoutGroups(field)}</span>${absent && !required && path !== '' && markup` <small class="type">optional</small>`}</div>
<div class="value">${spelt}<div class="input">${control(field, value, state)}${hiddenInput(`was-${id}`, startedFrom(view, field, shown))}
<p id="problem-${id}" class="problem">${problems[id]}</p>${hint && markup`<p id="hint-${id}" class="soft">${hint}</p>`}</div>${buttons}${threads?.map(threadHtml)}${html && htmlSource(html, 'before your edits')}</div></div>`;
}
