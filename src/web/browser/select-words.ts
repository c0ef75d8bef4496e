type Control = HTMLInputElement | HTMLTextAreaElement;

/** A large draft has inputs for few of its values, so its Edit button asks the server for them. */
const ASKS_FOR_INPUTS = '#edit[data-large]';

const find = <Found extends Element = HTMLElement>(selector: string, within: ParentNode = document): Found =>
  within.querySelector<Found>(selector) as Found;
/** `range` is absent for words that were selected in an input. */
let selected: { field: HTMLElement; quote: string; at: number; range?: Range } | undefined;

/** The draft's own words in a range, without the comments that stand between its lines. */
function wordsIn(range: Range): string {
  const copy = range.cloneContents();
  for (const thread of copy.querySelectorAll('.thread')) thread.remove();
  return copy.textContent;
}

function noteSelection(): void {
  const active = document.activeElement as Control | null;
  const tools = document.getElementById('tools');
  if (!tools || active?.closest('#tools, #add-comment, #edit')) return;
  const selection = getSelection();
  const range = selection?.isCollapsed === false ? selection.getRangeAt(0).cloneRange() : undefined;
  const text = [...document.querySelectorAll('.words')].find((one) => range?.intersectsNode(one));
  const field = (active?.closest('.input') ?? text)?.closest<HTMLElement>('[data-field]');
  selected = undefined;
  tools.hidden = true;
  if (field && active?.closest('.input')) {
    const [at, end] = [active.selectionStart ?? 0, active.selectionEnd ?? 0];
    if (end > at) selected = { field, at, quote: active.value.slice(at, end) };
  } else if (field && range && text && !range.startContainer.parentElement?.closest('.thread')) {
    // A selection that runs past its field is cut to it, since a comment has one anchor.
    if (!text.contains(range.startContainer)) range.setStart(text, 0);
    if (!text.contains(range.endContainer)) range.setEnd(text, text.childNodes.length);
    const before = new Range();
    before.setStart(text, 0);
    before.setEnd(range.startContainer, range.startOffset);
    if (wordsIn(range).trim() === '') return;
    selected = { field, at: wordsIn(before).length, quote: wordsIn(range), range };
    const { left, bottom } = range.getBoundingClientRect();
    find('#edit-here').hidden = !inputFor(field) && !find(ASKS_FOR_INPUTS);
    tools.hidden = false;
    tools.style.left = `${Math.min(left, innerWidth - tools.offsetWidth - 24) + scrollX}px`;
    tools.style.top = `${bottom + scrollY + 10}px`;
  }
}

const editorRow = (id: string | undefined): HTMLElement | null =>
  document.querySelector(`.editor [data-field="${id}"]`);
const inputFor = (field: HTMLElement): Control | null | undefined =>
  editorRow(field.dataset['field'])?.querySelector('.input :is(textarea, select, input:not([type=hidden]))');

/** Where in the window the line with this offset is. A textarea cannot say, so a copy of its text is measured. */
function topOfLine(input: Control, offset: number): number {
  const { top } = input.getBoundingClientRect();
  if (!(input instanceof HTMLTextAreaElement)) return top;
  const { font, padding, tabSize } = getComputedStyle(input);
  const copy = document.createElement('div');
  Object.assign(copy.style, {
    font,
    padding,
    tabSize,
    width: `${input.clientWidth}px`,
    whiteSpace: 'pre-wrap',
  });
  copy.textContent = input.value.slice(0, offset);
  const rest = copy.appendChild(document.createElement('span'));
  rest.textContent = `${input.value.slice(offset, offset + 100)}.`;
  document.body.append(copy);
  const depth = rest.getBoundingClientRect().top - copy.getBoundingClientRect().top;
  copy.remove();
  return top + depth;
}

/** Swaps the text for its inputs, and keeps the selected words where they are in the window. */
function edit(): void {
  const words = selected;
  const input = words && inputFor(words.field);
  if (!input && find(ASKS_FOR_INPUTS)) return find(ASKS_FOR_INPUTS).click();
  const top = words?.range?.getBoundingClientRect().top;
  for (const thread of document.querySelectorAll<HTMLElement>('.reading .thread'))
    (editorRow(thread.dataset['about'])?.querySelector('.value') ?? find('.editor')).append(thread);
  find('#review').classList.add('editing');
  find('#tools').hidden = true;

  if (!words || !input) {
    const first =
      find('.editor .long .input textarea') ??
      // Not a button if there is an input: a space that was meant for it would remove an item.
      find('.editor :is(input:not([type=hidden]), textarea, select)') ??
      find('.editor button');
    return first.focus({ preventScroll: true });
  }
  // Rendered Markdown and HTML count differently from their input, so the nearest such words are taken.
  const [at] = [input.value.indexOf(words.quote, words.at), input.value.lastIndexOf(words.quote, words.at)]
    .filter((offset) => offset >= 0)
    .toSorted((a, b) => Math.abs(a - words.at) - Math.abs(b - words.at));
  input.focus({ preventScroll: true });
  if (at !== undefined && typeof input.selectionStart === 'number')
    input.setSelectionRange(at, at + words.quote.length);
  if (top !== undefined) scrollBy(0, topOfLine(input, at ?? words.at) - top);
}

/** Puts a thread after the line in which the selection ends, or else after its field. */
function placeBeside(thread: HTMLElement, { field, range }: NonNullable<typeof selected>): void {
  const text = range?.endContainer.parentElement?.closest('.value > .words.text');
  const nodes = document.createTreeWalker(text ?? thread, NodeFilter.SHOW_TEXT);
  while (range && nodes.nextNode()) {
    const node = nodes.currentNode as Text;
    if (node.parentElement?.closest('.thread') || range.comparePoint(node, node.length) < 0) continue;
    const end = node.data.indexOf('\n', node === range.endContainer ? Math.max(0, range.endOffset - 1) : 0);
    if (end >= 0 && (node === range.endContainer || range.comparePoint(node, end) > 0))
      return node.splitText(end + 1).before(thread);
  }
  const table = field.closest('table');
  if (table) table.after(thread);
  else find('.value', field).append(thread);
}

function addComment(): void {
  const row = find<HTMLTemplateElement>('#blank-comment').content.firstElementChild!.cloneNode(
    true,
  ) as HTMLElement;
  find('[data-remove]', row).hidden = false;
  if (selected) {
    const about = selected.field.dataset['field'] ?? '';
    find<Control>('[name=comment-field]', row).value = about;
    find<Control>('[name=comment-quote]', row).value = selected.quote;
    find<Control>('[name=comment-at]', row).value = String(selected.at);
    const thread = Object.assign(document.createElement('div'), { className: 'thread' });
    thread.dataset['about'] = about;
    thread.append(row);
    placeBeside(thread, selected);
  } else find('#new-comments').append(row);
  // Focus alone would leave it behind a phone's decision bar.
  find('textarea', row).scrollIntoView({ block: 'nearest' });
  find('textarea', row).focus();
  noteSelection();
}

function removeComment(button: Element): void {
  (button.closest('.thread') ?? button.closest('.new-comment'))?.remove();
  find('#add-comment').focus({ preventScroll: true });
  find('#review').dispatchEvent(new Event('input', { bubbles: true }));
}

const ACTIONS: [selector: string, act: (button: Element) => void][] = [
  [`#edit:not(${ASKS_FOR_INPUTS}), #edit-here`, edit],
  ['#add-comment, #comment-on', addComment],
  ['[data-remove]', removeComment],
];

document.addEventListener('click', (event) => {
  const button = event.target as Element;
  const act = ACTIONS.find(([selector]) => button.matches(selector))?.[1];
  if (act) event.preventDefault();
  act?.(button);
});
// Pressing these must not clear the selection that they act on.
document.addEventListener('mousedown', (event) => {
  if ((event.target as Element).closest('#tools, #add-comment, #edit')) event.preventDefault();
});
document.addEventListener('selectionchange', noteSelection);
