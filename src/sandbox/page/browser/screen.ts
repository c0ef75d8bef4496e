import { morph } from './morph.ts';

const NEAR_END_PX = 60;
const PAUSE_MS = 120;
const TOAST_MS = 7000;

export const app = document.getElementById('app') as HTMLElement;
const toast = document.getElementById('toast') as HTMLElement;
const seenCounts = new Map<string, number>();
let toastTimer = 0;
let latestRequest = 0;
let pending: 'no' | 'running' | 'again' = 'no';

export function all<Found extends HTMLElement>(selector: string, within: ParentNode = app): Found[] {
  return Array.from(within.querySelectorAll<Found>(selector));
}

export function showProblem(text: string): void {
  toast.textContent = text;
  clearTimeout(toastTimer);
  toastTimer = window.setTimeout(() => (toast.textContent = ''), TOAST_MS);
}

/** Fetches the page again and patches the DOM. A response to an outdated request is dropped. */
export async function refresh(): Promise<void> {
  const request = ++latestRequest;
  const text = await fetch(location.href).then(
    (response) => response.text(),
    () => undefined,
  );
  if (text === undefined)
    return showProblem('The sandbox has stopped. This page carries on when it is back.');
  const next = new DOMParser().parseFromString(text, 'text/html').getElementById('app');
  if (next && request === latestRequest) redraw(() => morph(app, next));
}

/** Coalesces a burst of changes into one refresh at a time. */
export async function refreshSoon(): Promise<void> {
  if (pending !== 'no') {
    pending = 'again';
    return;
  }
  do {
    pending = 'running';
    await refresh();
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
  } while ((pending as string) === 'again');
  pending = 'no';
}

/** Applies a change. Feeds that were scrolled to the end stay there, and a new modal takes the focus. */
export function redraw(change?: () => void): void {
  const scrolledUp = all('[data-follow]').filter(
    (feed) => change && feed.scrollHeight - feed.scrollTop - feed.clientHeight > NEAR_END_PX,
  );
  const blocksBefore = new Set(change ? all('.modal .block') : []);
  change?.();
  for (const feed of all('[data-follow]')) if (!scrolledUp.includes(feed)) feed.scrollTop = feed.scrollHeight;
  markUnread();

  const [modal] = all('.modal');
  if (!modal) return;
  const inputs = all('.block.input', modal);
  const allNew = (inputs.length > 0 ? inputs : all('.block', modal)).every(
    (block) => !blocksBefore.has(block),
  );
  if (allNew) all('.modal-body', modal)[0]?.scrollTo(0, 0);
  if (allNew || document.activeElement === document.body) (all('[data-focus]', modal)[0] ?? modal).focus();
}

function markUnread(): void {
  for (const link of all<HTMLAnchorElement>('[data-count]')) {
    const count = Number(link.dataset.count);
    if (link.hasAttribute('aria-current')) seenCounts.set(link.href, count);
    const unread = count - (seenCounts.get(link.href) ?? 0);
    if (unread > 0) link.dataset.unread = String(unread);
    else delete link.dataset.unread;
  }
}
