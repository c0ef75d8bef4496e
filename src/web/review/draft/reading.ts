import type { ReviewView } from '../../../gate/review/view.ts';
import type { DraftField } from '../../../present/section.ts';
import { markup, type Child } from '../../markup/markup.ts';
import { threadHtml } from './threads.ts';
import { asMail, isGroup, isSubject, keyOf, treeOf, type Group, type Tree } from './tree.ts';
import { textHtml, threadsOn, valueHtml, type DraftOptions } from './value.ts';

const MAX_COLUMNS = 6;
const MAX_CELL_LENGTH = 120;
/** More than this do not fit side by side on a phone. */
const FEW_COLUMNS = 3;
/** Fields in which spacing and look-alike letters matter. */
const CODE = /\/(command|code|script|diff|patch|sql)$/i;

/** The draft, to be read: a mail as a mail, and other JSON nested, with a table for a list of like objects. */
export function draftHtml({ content }: ReviewView, fields: DraftField[], options: DraftOptions): Child {
  const tree = treeOf(fields);
  return (Array.isArray(content) && tableOf(tree, options)) || membersHtml(tree, options);
}

function membersHtml(tree: Tree<DraftField>, options: DraftOptions): Child {
  return layOut(tree, (node) => (isGroup(node) ? groupHtml(node, options) : fieldRow(node, options)));
}

/** Draws the members of one object, under a header block if it is a mail. */
export function layOut<Node extends { path: string }>(nodes: Node[], draw: (node: Node) => Child): Child {
  const mail = asMail(nodes);
  if (!mail) return nodes.map(draw);
  const headers = mail.headers.map((node) =>
    isSubject(node) ? markup`<div class="subject">${draw(node)}</div>` : draw(node),
  );
  return markup`<div class="mail"><div class="headers">${headers}</div><div class="bodies">${mail.bodies.map(draw)}</div></div>${mail.others.map(draw)}`;
}

export function rowClass(
  { path, name, format }: Pick<DraftField, 'path' | 'name' | 'format'>,
  long: boolean,
): string {
  const isCode = CODE.test(path) || format === 'json';
  return `field${long || name.length > 40 ? ' long' : ''}${isCode ? ' code' : ''}${path === '/tool' ? ' tool' : ''}`;
}

const noteOn = ({ note }: DraftField): Child =>
  note !== undefined && markup` <small class="type">${note}</small>`;

export function fieldRow(
  field: DraftField,
  options: DraftOptions,
  { tag, button, hasFocus }: { tag?: Child; button?: Child; hasFocus?: boolean } = {},
): Child {
  const { id, path, name, help, text, kind, html, format } = field;
  const long =
    kind === 'text' && (path === '' || html !== undefined || format === 'markdown' || /\n|.{100}/.test(text));
  return markup`<div class="${rowClass(field, long)}" data-field="${id}"${hasFocus && markup` tabindex="-1" autofocus`}>
<div class="name${path === '' && !field.note && ' unseen'}"${help !== undefined && markup` title="${help}"`}>${name}${noteOn(field)}${tag}</div>
<div class="value">${button}${valueHtml(field, options)}</div></div>`;
}

function groupHtml({ name, list, children }: Group<DraftField>, options: DraftOptions): Child {
  const inside =
    (list && tableOf(children, options)) ||
    markup`<div class="inside">${membersHtml(children, options)}</div>`;
  return markup`<div class="group"><div class="name">${name}${list && markup` <small class="type">list of ${children.length}</small>`}</div>${inside}</div>`;
}

function isCell(node: Tree<DraftField>[number]): node is DraftField {
  return !isGroup(node) && !node.html && node.format !== 'markdown' && node.text.length <= MAX_CELL_LENGTH;
}

/** `undefined` unless every item is an object of a few short values. */
function tableOf(children: Tree<DraftField>, options: DraftOptions): Child {
  const rows = children.flatMap((item) =>
    isGroup(item) && !item.list && item.children.every(isCell)
      ? [{ name: item.name, cells: item.children }]
      : [],
  );
  const cells = rows.flatMap((row) => row.cells);
  const columnOf = (cell: DraftField): string => `${keyOf(cell)}/${cell.name}`;
  const columns = [...new Map(cells.map((cell) => [columnOf(cell), cell]))];
  if (rows.length < children.length || columns.length > MAX_COLUMNS) return undefined;

  // A note that holds for a whole column is said once.
  const isUniform = (cell: DraftField): boolean =>
    cells.every((other) => columnOf(other) !== columnOf(cell) || other.note === cell.note);
  const noted = new Set(columns.filter(([, cell]) => isUniform(cell)).map(([column]) => column));
  const head = columns.map(
    ([column, cell]) =>
      markup`<th scope="col" class="${cell.kind === 'number' && 'number'}">${cell.name}${noted.has(column) && noteOn(cell)}</th>`,
  );
  const body = rows.map((row) => {
    const drawn = columns.map(([column, { name, kind, note }]) => {
      const cell = row.cells.find((one) => columnOf(one) === column);
      const shared = markup`class="${kind === 'number' && kind}" data-name="${name}${noted.has(column) && note && ` (${note})`}"`;
      return cell
        ? markup`<td ${shared} data-field="${cell.id}"><div>${textHtml(cell, options, [])}${!noted.has(column) && noteOn(cell)}</div></td>`
        : markup`<td ${shared}><div><small class="type">absent</small></div></td>`;
    });
    const threads = row.cells.flatMap((cell) => threadsOn(cell, options)).map(threadHtml);
    return markup`<tr><th scope="row">${row.name}</th>${drawn}</tr>${threads.length > 0 && markup`<tr class="about"><td colspan="${columns.length + 1}">${threads}</td></tr>`}`;
  });
  return markup`<table class="items${columns.length > FEW_COLUMNS && ' wide'}"><thead><tr><th scope="col"><span class="unseen">Item</span></th>${head}</tr></thead><tbody>${body}</tbody></table>`;
}
