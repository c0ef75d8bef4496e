/** Only the preview of a body that has an input has a name. */
const EDITED_PREVIEWS = '.editor iframe[name]';

const byId = (id: string): HTMLElement | null => document.getElementById(id);
let previewTimer: ReturnType<typeof setTimeout> | undefined;
let previewing: AbortController | undefined;

function labelSendButton(): void {
  const choice = document.querySelector<HTMLInputElement>('[name=choice]:checked, #send[name=act]');
  const withEdits = choice?.value === 'approve' && byId('changes')?.childElementCount ? ' with edits' : '';
  const named = choice?.value === 'approve' ? 'Approve' : choice?.nextElementSibling?.textContent;
  const label = choice?.value === 'comment' ? 'Save without deciding' : named;
  const send = byId('send');
  if (send) send.textContent = label ? label + withEdits : 'Send decision';
}

function sayBesideField(place: Element, changes: Element): void {
  const problem = changes.querySelector(`[data-problem="${place.id.slice('problem-'.length)}"]`);
  // A field that has just been added is not wrong yet.
  if (problem && !problem.hasAttribute('data-typed') && place.textContent === '') return;
  place.textContent = problem?.textContent ?? '';
  for (const control of document.querySelectorAll(`[aria-describedby~="${place.id}"]`))
    control.ariaInvalid = problem ? 'true' : null;
}

function markEditedFields(changes: Element): void {
  const edited = changes.querySelector<HTMLElement>('[data-edited]')?.dataset['edited']?.split(' ') ?? [];
  for (const row of document.querySelectorAll<HTMLElement>('.editor .field'))
    row.classList.toggle('edited', edited.includes(row.dataset['field'] ?? ''));
}

/** Redraws a mail's preview, and scrolls it to the first words that changed. */
function redrawMail(frame: HTMLIFrameElement, html: string): void {
  const mail = frame.contentDocument?.documentElement;
  // A frame that has not loaded has this page's policy, which blocks the mail's styles. It is redrawn on load.
  if (!mail || mail.ownerDocument.URL === 'about:blank') return;
  const texts = (): ChildNode[] =>
    [...mail.querySelectorAll('body, body *')].flatMap(({ childNodes }) =>
      [...childNodes].filter(({ nodeValue }) => nodeValue?.trim()),
    );
  const before = texts();
  mail.innerHTML = html;
  frame.dispatchEvent(new Event('resize'));
  const changed = texts().find(({ nodeValue }, index) => nodeValue !== before[index]?.nodeValue);
  const top = changed?.parentElement?.getBoundingClientRect().top ?? 0;
  // `scrollIntoView` would scroll the page around the frame too.
  if (top < 0 || top > frame.clientHeight * 0.8)
    frame.contentWindow?.scrollBy(0, top - frame.clientHeight / 3);
}

/** The server draws the diff and the mail with the same code that reads the edits, so they cannot differ. It stores nothing. */
async function preview(): Promise<void> {
  const [form, changes] = [byId('review') as HTMLFormElement | null, byId('changes')];
  if (!form || !changes) return;
  previewing?.abort();
  const { signal } = (previewing = new AbortController());
  const body = new URLSearchParams([...new FormData(form)] as string[][]);
  async function drawn(url: string): Promise<string> {
    const response = await fetch(url, { method: 'POST', body, signal });
    if (!response.ok) throw new Error(response.statusText);
    return response.text();
  }
  try {
    changes.innerHTML = await drawn(`${form.action}/changes`);
    for (const place of form.querySelectorAll('.input .problem')) sayBesideField(place, changes);
    markEditedFields(changes);
    for (const frame of form.querySelectorAll<HTMLIFrameElement>(EDITED_PREVIEWS))
      redrawMail(frame, await drawn(frame.src));
  } catch {
    if (signal.aborted) return;
    changes.innerHTML =
      '<p class="notice warning">Your edits cannot be previewed just now. They are still in the fields.</p>';
    previewTimer = setTimeout(() => void preview(), 3000);
  }
  labelSendButton();
}

/** Takes away the buttons that this script stands in for, and shows those that need a script. */
function enhance(): void {
  for (const button of document.querySelectorAll('.unscripted')) button.remove();
  for (const extra of document.querySelectorAll<HTMLElement>('#select-hint, [data-remove]'))
    extra.hidden = false;
  for (const frame of document.querySelectorAll(EDITED_PREVIEWS))
    frame.addEventListener('load', () => void preview());
  labelSendButton();
}

document.addEventListener('input', ({ target }) => {
  labelSendButton();
  if (!(target as Element).closest('.input')) return;
  clearTimeout(previewTimer);
  previewTimer = setTimeout(() => void preview(), 200);
});
document.addEventListener('keydown', (event) => {
  const { key, target } = event;
  if (key === 'Enter' && target instanceof HTMLInputElement && target.closest('#review'))
    event.preventDefault();
});
document.addEventListener(
  'toggle',
  ({ target }) => {
    if ((target as Element).matches('#quick details')) (target as Element).querySelector('textarea')?.focus();
  },
  true,
);
document.addEventListener('redrawn', enhance);
enhance();
