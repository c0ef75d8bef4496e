const useKeys = document.getElementById('use-keys') as HTMLInputElement;

function moveInList(step: number): void {
  const links = [...document.querySelectorAll<HTMLElement>('.reviews a')];
  const at = links.indexOf(document.activeElement as HTMLElement);
  links[Math.max(0, Math.min(at + step, links.length - 1))]?.focus();
}

function press(key: string): boolean {
  if (key === 'j' || key === 'k') moveInList(key === 'j' ? 1 : -1);
  const find = (name: string): HTMLElement | null =>
    document.querySelector(`[data-key~="${CSS.escape(name)}"]`);
  const target = find(key) ?? (key === '/' ? find('h') : null);
  target?.click();
  if (target instanceof HTMLInputElement) target.focus();
  return target !== null;
}

// No single key decides: words typed outside a field by mistake must be harmless.
document.addEventListener('keydown', (event) => {
  // While the server draws a large draft's inputs, the letters that were meant for them come here.
  if (document.querySelector('main')?.inert) return;
  const { key, ctrlKey, metaKey, altKey, repeat } = event;
  const field = (event.target as Element).closest<HTMLElement>(
    'textarea, select, input:not([type=radio], [type=checkbox])',
  );
  if (key === 'Enter' && (ctrlKey || metaKey)) {
    // A campaign's Approve button is hidden while its reviewer is writing a rejection.
    const send = document.getElementById('send');
    if (!send?.offsetParent) return;
    // Firefox would go on to press Enter on whichever control has the focus after the click.
    event.preventDefault();
    if (!repeat) send.click();
  } else if (field) {
    if (key === 'Escape') field.blur();
  } else if (useKeys.checked && !ctrlKey && !metaKey && !altKey && press(key)) event.preventDefault();
});

function showHints(): void {
  for (const hint of document.querySelectorAll<HTMLElement>('.keys')) hint.hidden = false;
}

document.addEventListener('redrawn', showHints);
showHints();
useKeys.checked = localStorage.getItem('human-gate:shortcuts') !== 'false';
useKeys.addEventListener('change', () =>
  localStorage.setItem('human-gate:shortcuts', String(useKeys.checked)),
);
