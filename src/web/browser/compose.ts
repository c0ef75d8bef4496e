type Control = HTMLInputElement | HTMLTextAreaElement;

const find = <Found extends Element = HTMLElement>(selector: string, within: ParentNode = document): Found =>
  within.querySelector<Found>(selector) as Found;
const form = find<HTMLFormElement>('#review');
const tools = find('#tools');
const changes = find('#changes');
const storageKey = `human-gate:${form.dataset['typing']}`;
let selected: { field: HTMLElement; quote: string; at: number } | undefined;
let previewTimer: ReturnType<typeof setTimeout> | undefined;
let previewing: AbortController | undefined;

const entries = (): [string, string][] => [...new FormData(form)] as [string, string][];

/** Handles a button in the page instead of submitting the form. */
function intercept(selector: string, act: () => void): void {
  document.querySelector(selector)?.addEventListener('click', (event) => {
    event.preventDefault();
    act();
  });
}

function labelSendButton(): void {
  const choice = document.querySelector<Control>('[name=choice]:checked, #send[name=act]');
  const withEdits = choice?.value === 'approve' && changes.childElementCount > 0 ? ' with edits' : '';
  const named = choice?.value === 'approve' ? 'Approve' : choice?.nextElementSibling?.textContent;
  const label = choice?.value === 'comment' ? 'Save without deciding' : named;
  const send = document.getElementById('send');
  if (send) send.textContent = label ? label + withEdits : 'Send decision';
}

/** The server draws the diff with the same code that reads the edits, so the two cannot differ. It stores nothing. */
async function preview(): Promise<void> {
  previewing?.abort();
  const { signal } = (previewing = new AbortController());
  const body = new URLSearchParams(entries().filter(([name]) => /^(f\d|was-|csrf$)/.test(name)));
  try {
    const response = await fetch(`${form.action}/changes`, { method: 'POST', body, signal });
    if (!response.ok) throw new Error(response.statusText);
    changes.innerHTML = await response.text();
  } catch {
    if (signal.aborted) return;
    changes.innerHTML =
      '<p class="notice warning">Your edits cannot be previewed just now. They are still in the fields.</p>';
    previewTimer = setTimeout(() => void preview(), 3000);
  }
  labelSendButton();
}

function edit(): void {
  form.classList.add('editing');
  const input = selected?.field.querySelector<Control>('.input :is(textarea, input:not([type=hidden]))');
  (input ?? document.querySelector<Control>('.long .input textarea') ?? find('.input > *')).focus({
    preventScroll: !selected,
  });
  if (selected && input?.value.startsWith(selected.quote, selected.at))
    input.setSelectionRange(selected.at, selected.at + selected.quote.length);
}

function addComment(about = selected): HTMLElement {
  const row = find<HTMLTemplateElement>('#blank-comment').content.firstElementChild?.cloneNode(
    true,
  ) as HTMLElement;
  find<Control>('[name=comment-field]', row).value = about?.field.dataset['field'] ?? '';
  find<Control>('[name=comment-quote]', row).value = about?.quote ?? '';
  find<Control>('[name=comment-at]', row).value = String(about?.at ?? '');
  find('[data-remove]', row).hidden = false;
  return find('#new-comments').appendChild(row);
}

function noteSelection(): void {
  const active = document.activeElement as Control | null;
  if (active?.closest('#tools, #add-comment, #edit')) return;
  const selection = getSelection();
  const range = selection?.isCollapsed === false ? selection.getRangeAt(0).cloneRange() : undefined;
  const text = [...document.querySelectorAll('.field .text')].find((one) => range?.intersectsNode(one));
  const field = (active?.closest('.input') ?? text)?.closest<HTMLElement>('.field');
  selected = undefined;
  tools.hidden = true;
  if (field && active?.closest('.input')) {
    const [at, end] = [active.selectionStart ?? 0, active.selectionEnd ?? 0];
    if (end > at) selected = { field, at, quote: active.value.slice(at, end) };
  } else if (field && range && text) {
    // A selection that runs past its field is cut to it, since a comment has one anchor.
    if (!text.contains(range.startContainer)) range.setStart(text, 0);
    if (!text.contains(range.endContainer)) range.setEnd(text, text.childNodes.length);
    const before = new Range();
    before.setStart(text, 0);
    before.setEnd(range.startContainer, range.startOffset);
    if (range.toString().trim() === '') return;
    selected = { field, at: before.toString().length, quote: range.toString() };
    const { left, bottom } = range.getBoundingClientRect();
    find('#edit-here').hidden = !field.querySelector('.input');
    tools.hidden = false;
    tools.style.left = `${Math.min(left, innerWidth - tools.offsetWidth - 24) + scrollX}px`;
    tools.style.top = `${bottom + scrollY + 10}px`;
  }
}

/** Saves typed text, per tab and version, so that it survives a reload. The chosen verdict is never saved. */
function keep(): void {
  const typed = entries().filter(([name]) => /^(f\d+$|comment-|objection-|(waive-)?reason$)/.test(name));
  try {
    sessionStorage.setItem(storageKey, JSON.stringify(typed));
  } catch {
    // Storage is full or switched off, and the form still works.
  }
}

function restore(): void {
  let row: ParentNode = form;
  for (const [name, value] of JSON.parse(sessionStorage.getItem(storageKey) ?? '[]') as [string, string][]) {
    if (name === 'comment-text') row = addComment();
    const control = name.startsWith('comment-')
      ? find<Control>(`[name=${name}]`, row)
      : (form.elements.namedItem(name) as Control | null);
    if (!control || control.value === value) continue;
    control.value = value;
    if (/^f\d/.test(name)) form.classList.add('editing');
  }
  if (form.classList.contains('editing')) void preview();
}

intercept('#edit', edit);
intercept('#edit-here', edit);
for (const button of ['#add-comment', '#comment-on']) {
  intercept(button, () => {
    find('textarea', addComment()).focus();
    noteSelection();
  });
}
// Pressing these must not clear the selection that they act on.
for (const button of [tools, find('#add-comment')])
  button.addEventListener('mousedown', (event) => event.preventDefault());
document.addEventListener('selectionchange', noteSelection);

form.addEventListener('input', ({ target }) => {
  keep();
  labelSendButton();
  const input = (target as Element).closest('.input');
  if (!input) return;
  // The preview now reports invalid input, so the server's earlier message goes.
  input.querySelector('.problem')?.replaceChildren();
  (target as Element).removeAttribute('aria-invalid');
  clearTimeout(previewTimer);
  previewTimer = setTimeout(() => void preview(), 200);
});
form.addEventListener('keydown', (event) => {
  if (event.key === 'Enter' && event.target instanceof HTMLInputElement) event.preventDefault();
});
form.addEventListener('click', ({ target }) => {
  if (!(target as Element).matches('[data-remove]')) return;
  (target as Element).parentElement?.remove();
  find('#add-comment').focus();
  keep();
});

document.querySelector('#quick details')?.addEventListener('toggle', ({ target }) => {
  (target as Element).querySelector('textarea')?.focus();
});

document.getElementById('preview')?.remove();
for (const extra of form.querySelectorAll<HTMLElement>('#select-hint, [data-remove]')) extra.hidden = false;
labelSendButton();
if (form.hasAttribute('data-posted')) keep();
else restore();
// Going back to the confirmation step then loads the review, where the browser would offer to post the form again.
if (document.getElementById('confirm')) history.replaceState(null, '', location.href);
