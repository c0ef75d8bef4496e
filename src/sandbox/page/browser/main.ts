import type { Act } from '../act.ts';
import { all, app, redraw, refresh, refreshSoon, showProblem } from './screen.ts';

const busy = new WeakSet<Element>();
let changes: EventSource | undefined;

/** Resolves with whether it succeeded. An element cannot act again while its request is pending. */
async function act(action: Act, from?: Element): Promise<boolean> {
  if (from && busy.has(from)) return false;
  if (from) busy.add(from);
  const url = `/page/act?as=${encodeURIComponent(app.dataset.as ?? '')}`;
  const response = await fetch(url, { method: 'POST', body: JSON.stringify(action) }).catch(() => undefined);
  if (response && !response.ok) showProblem(await response.text());
  await refresh();
  if (from) busy.delete(from);
  return response?.ok ?? false;
}

function entriesIn(holder: Element): Record<string, string[]> {
  const entries = all('[data-control]', holder).map((control) => {
    const typed = control instanceof HTMLInputElement || control instanceof HTMLTextAreaElement;
    const values = (typed ? [control] : all<HTMLInputElement>(':checked', control)).map(({ value }) => value);
    return [control.dataset.control ?? '', values] as const;
  });
  return Object.fromEntries(entries);
}

function confirmed(texts: string[]): Promise<boolean> {
  const dialog = document.getElementById('confirm') as HTMLDialogElement;
  for (const [index, part] of all('h2, p, button', dialog).entries()) part.textContent = texts[index] ?? '';
  dialog.returnValue = 'no';
  dialog.showModal();
  return new Promise((resolve) =>
    dialog.addEventListener('close', () => resolve(dialog.returnValue === 'yes'), { once: true }),
  );
}

async function use(control: HTMLElement): Promise<void> {
  const holder = control.closest<HTMLElement>('[data-view], [data-message]');
  const { confirm, control: key = '' } = control.dataset;
  if (!holder || (confirm && !(await confirmed(JSON.parse(confirm) as string[])))) return;
  const { view, message } = holder.dataset;
  const entries = entriesIn(holder);
  if (control.matches('.overflow')) (control as HTMLSelectElement).value = '';
  await act(
    { type: 'use', control: key, view, message, entries },
    control.matches('.button') ? control : undefined,
  );
}

async function react(button: HTMLElement): Promise<void> {
  const message = button.closest<HTMLElement>('[data-message]')?.dataset.message ?? '';
  await act({ type: 'react', message, emoji: button.dataset.reaction ?? '' }, button);
}

async function leaveModal(type: 'submit' | 'cancel' | 'close'): Promise<void> {
  const [modal] = all('.modal');
  if (!modal) return;
  await act({ type, view: modal.dataset.view ?? '', entries: entriesIn(modal) }, modal);
  const [invalid] = all('[aria-invalid]', modal);
  invalid?.scrollIntoView({ block: 'center' });
  invalid?.focus();
}

async function write(form: HTMLFormElement): Promise<void> {
  const [box] = all<HTMLTextAreaElement>('textarea', form);
  const text = box?.value.trim();
  if (!box || !text) return;
  const { channel = '', thread } = form.dataset;
  box.value = '';
  if (!(await act({ type: 'write', channel, thread, text }))) box.value ||= text;
}

/** Afterwards no mail is named in the address, so the page shows the newest: this one, and then any answer. */
async function sendMail(form: HTMLFormElement): Promise<void> {
  const fields = Object.fromEntries(new FormData(form)) as Record<'from' | 'to' | 'subject' | 'text', string>;
  if (await act({ type: 'mail', replyTo: form.dataset.replyTo, ...fields }, form))
    await go(`/?as=${encodeURIComponent(app.dataset.as ?? '')}&at=mail`);
}

async function arrive(): Promise<void> {
  all('.mail-composer textarea')[0]?.focus();
  if (new URLSearchParams(location.search).get('at') === 'home') await act({ type: 'open-home' });
}

async function go(href: string): Promise<void> {
  history.pushState(undefined, '', href);
  await refresh();
  await arrive();
}

/** A hidden tab closes its event stream, because browsers allow only a few connections per server. */
function watch(): void {
  changes?.close();
  changes = document.hidden ? undefined : new EventSource('/page/changes');
  for (const type of ['message', 'error']) changes?.addEventListener(type, () => void refreshSoon());
}

app.addEventListener('click', (event) => {
  const target = (event.target as Element).closest<HTMLElement>('a, button');
  const href = target?.getAttribute('href');
  if (target?.matches('[data-control]')) void use(target);
  else if (target?.dataset.reaction) void react(target);
  else if (target?.dataset.dismiss) void leaveModal(target.dataset.dismiss as 'cancel' | 'close');
  else if (href?.startsWith('/?') && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    void go(href);
  }
});
app.addEventListener('change', (event) => {
  const target = event.target as HTMLSelectElement;
  const control = target.closest<HTMLElement>('[data-at-once]');
  if (control) void use(control);
  if (target.id !== 'person') return;
  const url = new URL(location.href);
  url.searchParams.set('as', target.value);
  void go(url.href);
});
app.addEventListener('submit', (event) => {
  event.preventDefault();
  const form = event.target as HTMLFormElement;
  if (form.matches('.modal')) void leaveModal('submit');
  else void (form.matches('.mail-composer') ? sendMail(form) : write(form));
});
app.addEventListener('keydown', (event) => {
  const form = (event.target as Element).closest('form');
  if (event.key === 'Escape') void leaveModal('close');
  if (event.key !== 'Enter' || event.isComposing || !form) return;
  if (form.matches('.composer') ? event.shiftKey : !event.ctrlKey && !event.metaKey) return;
  event.preventDefault();
  form.requestSubmit();
});
window.addEventListener('popstate', () => void refresh());
document.addEventListener('visibilitychange', watch);

redraw();
watch();
await arrive();
