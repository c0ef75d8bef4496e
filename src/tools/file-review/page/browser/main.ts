import { startComposer } from './composer.ts';
import { loadDraft, saveDraft, type Draft } from './draft.ts';
import { byId, radios } from './elements.ts';
import { startExport } from './export-sidecar.ts';
import type { PageData } from './page-data.ts';
import { showEarlier, showItems, showVerdict } from './panel.ts';
import { markFeedback, selectedText, showView } from './sheet.ts';

function start(page: PageData): void {
  const draft = loadDraft(page.storageKey);
  const save = (): void => {
    byId('unsaved').hidden = saveDraft(page.storageKey, draft);
    byId('outcome').textContent = '';
  };
  const changed = (): void => {
    showItems(draft, (item, index) => composer.open(item, index), changed);
    showVerdict(draft, page.earlier);
    markFeedback(draft.items);
    save();
  };
  const composer = startComposer(draft, page.source, changed, save);

  for (const field of ['reviewer', 'note'] as const) {
    const input = byId<HTMLInputElement>(field);
    input.value = draft[field];
    input.addEventListener('input', () => {
      draft[field] = input.value;
      save();
    });
  }
  byId('verdict').addEventListener('change', () => {
    draft.verdict = radios('verdict').value as Draft['verdict'];
    save();
  });
  byId('feedback-form').addEventListener('submit', (event) => event.preventDefault());
  byId('views').addEventListener('change', () => {
    showView(radios('view').value, page.source);
    markFeedback(draft.items);
  });
  byId('sheet').addEventListener('click', ({ target }) => {
    const part = (target as Element).closest('.anchor')?.parentElement;
    if (part) composer.comment({ part, quote: '' });
  });

  const tools = byId('tools');
  const act = (action: 'comment' | 'edit'): boolean => {
    const place = selectedText();
    if (!place || (action === 'edit' && !place.part.dataset.hg)) return false;
    getSelection()?.removeAllRanges();
    composer[action](place);
    return true;
  };
  document.addEventListener('selectionchange', () => {
    const place = selectedText();
    tools.hidden = !place;
    if (!place) return;
    byId('tool-edit').hidden = !place.part.dataset.hg;
    const left = Math.min(place.box.right - tools.offsetWidth / 2, innerWidth - tools.offsetWidth - 24);
    tools.style.left = `${scrollX + Math.max(8, left)}px`;
    tools.style.top = `${scrollY + place.box.bottom + 10}px`;
  });
  // Pressing a button would otherwise clear the selection that it acts on.
  tools.addEventListener('mousedown', (event) => event.preventDefault());
  byId('tool-comment').addEventListener('click', () => act('comment'));
  byId('tool-edit').addEventListener('click', () => act('edit'));
  document.addEventListener('keydown', (event) => {
    if (
      event.ctrlKey ||
      event.metaKey ||
      event.altKey ||
      (event.target as Element).closest('textarea, #reviewer')
    )
      return;
    if ((event.key === 'c' && act('comment')) || (event.key === 'e' && act('edit'))) event.preventDefault();
  });

  startExport(draft, page);
  showEarlier(draft, page.earlier, changed);
  changed();
  if (draft.writing) composer.open(draft.writing.item, draft.writing.replaces);
}

start(JSON.parse(byId('page-data').textContent) as PageData);
