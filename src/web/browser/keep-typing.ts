interface Kept {
  entries: [string, string][];
  /** Where the review stood when the form was sent. If it has moved since, the answer arrived. */
  sentAt?: string | undefined;
}

/** The steps that only draw the page again. */
const REDRAWS =
  '[name=toggle], [name=edit-near], [name=step]:is([value=edit], [value=discard], [value=undo-discard], [value=preview])';
/** A verdict, and the confirmation of a warning, are never restored. */
const NEVER_KEPT = /^(choice|warned|csrf|nonce)$/;

const about = (): DOMStringMap => document.getElementById('typing')!.dataset;
const versionShown = (): string | undefined =>
  document.querySelector<HTMLInputElement>('#review [name=version]')?.value;
const storageKey = `human-gate:${about()['key']}`;
const entriesOf = (form: HTMLFormElement, button?: HTMLElement): Kept['entries'] =>
  [...new FormData(form, button)] as Kept['entries'];

function store(kept: Kept | undefined): void {
  try {
    if (kept) sessionStorage.setItem(storageKey, JSON.stringify(kept));
    else sessionStorage.removeItem(storageKey);
  } catch {
    // Storage is full or switched off, and the form still works.
  }
}

/** Saves what is typed, for this tab, so that it survives a reload whatever colleagues do meanwhile. */
function keep(sentAt?: string): void {
  const form = document.querySelector<HTMLFormElement>('#review');
  if (form) store({ entries: entriesOf(form).filter(([name]) => !NEVER_KEPT.test(name)), sentAt });
}

/** Has the server draw the page with these entries, in place. False if it could not. */
async function redraw(entries: Kept['entries']): Promise<boolean> {
  const main = document.querySelector('main')!;
  const { url = '', csrf = '' } = about();
  const body = new URLSearchParams(entries);
  body.set('csrf', csrf);
  // What is typed meanwhile would be drawn over.
  main.inert = true;
  const html = await fetch(url, { method: 'POST', body, signal: AbortSignal.timeout(20_000) })
    .then((response) => (response.ok ? response.text() : ''))
    .catch(() => '');
  main.inert = false;
  const drawn = document.createElement('template');
  drawn.innerHTML = /<main>[^]*<\/main>/.exec(html)?.[0] ?? '';
  if (!drawn.content.querySelector('#typing')) return false;

  const [top, frames] = [scrollY, [...main.querySelectorAll<HTMLElement>('.editor iframe')]];
  main.replaceChildren(...drawn.content.firstElementChild!.childNodes);
  for (const [index, frame] of main.querySelectorAll<HTMLElement>('.editor iframe').entries())
    frame.style.height = frames[index]?.style.height ?? '';
  document.dispatchEvent(new Event('redrawn'));
  // The notice that the text has changed stands at the top, and must not pass unseen.
  scrollTo(scrollX, versionShown() === body.get('version') ? top : 0);
  return true;
}

const topOf = (element: Element): number => element.getBoundingClientRect().top;

/** The value of a large draft that an Edit button asks for: the one beside it, the selected one, or else the first in sight. */
function valueToEdit(button: HTMLButtonElement): HTMLElement | undefined {
  if (button.name === 'edit-near') return button.closest<HTMLElement>('[data-field]')!;
  if (button.id !== 'edit') return undefined;
  const values = [...document.querySelectorAll<HTMLElement>('#draft [data-field^=f]')];
  const edge = Math.max(0, button.parentElement!.getBoundingClientRect().bottom);
  const fromEdge = values.filter((value) => value.getBoundingClientRect().bottom > edge);
  const selection = getSelection();
  const selected = selection?.isCollapsed === false ? selection.anchorNode : null;
  return fromEdge.find((value) => value.contains(selected)) ?? fromEdge[0] ?? values.at(-1);
}

async function press(form: HTMLFormElement, button: HTMLButtonElement): Promise<void> {
  // A half-typed date has no value to send, and would be lost.
  const halfTyped = [...form.querySelectorAll('input')].find(({ validity }) => validity.badInput);
  if (halfTyped && button.value !== 'discard') return void halfTyped.reportValidity();
  const [entries, version, value] = [entriesOf(form, button), versionShown(), valueToEdit(button)];
  const place = value && { id: value.dataset['field']!, top: topOf(value) };
  if (place && button.id === 'edit') entries.push(['edit-near', place.id]);
  if (!(await redraw(entries))) return warn('The gate is not responding. What you typed is still here.');
  keep();
  if (versionShown() !== version) return;
  // Inputs take more room than text, so the value is put back where it was in the window.
  const row = place && document.querySelector(`.editor [data-field="${place.id}"]`);
  if (row) scrollBy(0, topOf(row) - place.top);
  const target =
    document.querySelector<HTMLElement>('main [autofocus]') ?? document.getElementById(button.id);
  target?.focus({ preventScroll: Boolean(row?.contains(target) && topOf(row) < innerHeight) });
}

function warn(text: string): void {
  const notice = document.getElementById('trouble')!;
  notice.textContent = text;
  notice.hidden = false;
}

async function restore(): Promise<void> {
  const kept = JSON.parse(sessionStorage.getItem(storageKey) ?? 'null') as Kept | null;
  if (!kept) return;
  if (kept.sentAt !== undefined && kept.sentAt !== about()['standing']) return store(undefined);
  if (!(await redraw([...kept.entries, ['step', 'preview']])))
    warn('What you typed earlier cannot be shown just now. Reload in a moment to get it back.');
}

document.addEventListener('input', ({ target }) => {
  if ((target as Element).closest('#review') && !(target as Element).matches('[name=choice]')) keep();
});
// Discard takes the place of Edit, and Keep that of Remove, so a double click would undo itself.
document.addEventListener('click', (event) => {
  if (event.detail > 1 && (event.target as Element).closest(REDRAWS)) event.preventDefault();
});
document.addEventListener('submit', (event) => {
  const { target: form, submitter } = event;
  if (!(form instanceof HTMLFormElement) || form.id !== 'review') return;
  if (submitter instanceof HTMLButtonElement && submitter.matches(REDRAWS)) {
    event.preventDefault();
    void press(form, submitter);
  } else if (sessionStorage.getItem(storageKey)) keep(about()['standing']);
});

if (about()['posted'] === undefined) void restore();
else keep();
// Going back to the confirmation step then loads the review, where the browser would offer to post the form again.
if (document.getElementById('confirm')) history.replaceState(null, '', location.href);
