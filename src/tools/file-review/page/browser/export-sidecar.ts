import type { Draft } from './draft.ts';
import { byId } from './elements.ts';
import type { PageData } from './page-data.ts';
import { writeSidecar } from './write-sidecar.ts';

type SavePicker = (options: { suggestedName: string }) => Promise<FileSystemFileHandle>;

function missing(draft: Draft, page: PageData): { message: string; field: string } | undefined {
  if (!draft.reviewer.trim()) return { message: 'Give your name first.', field: 'reviewer' };
  if (draft.note.trim()) return undefined;
  if (draft.verdict === 'reject') return { message: 'Say in the note why you reject it.', field: 'note' };
  if (draft.verdict === 'approve' || draft.items.length + draft.resolved.length > 0) return undefined;
  const repeats = page.earlier.some(({ by }) => by.toLowerCase() === draft.reviewer.trim().toLowerCase());
  return repeats ? undefined : { message: 'Add a comment, an edit or a note, or approve.', field: 'note' };
}

export function startExport(draft: Draft, page: PageData): void {
  const outcome = byId('outcome');
  const say = (message: string, tone: string): void => {
    outcome.textContent = message;
    outcome.className = tone;
    outcome.scrollIntoView({ block: 'nearest' });
  };
  const offer = (id: string, handOver: (sidecar: string) => Promise<string> | string): void => {
    const run = async (): Promise<void> => {
      const gap = missing(draft, page);
      if (!gap) return say(await handOver(writeSidecar(draft, page)), 'done');
      say(gap.message, 'problem');
      byId(gap.field).focus();
    };
    byId(id).addEventListener('click', () => {
      run().catch(() => say('Nothing was saved. Try again, or use Export feedback.', 'problem'));
    });
  };

  offer('export', (sidecar) => {
    const href = URL.createObjectURL(new Blob([sidecar], { type: 'text/markdown' }));
    Object.assign(document.createElement('a'), { href, download: page.sidecarName }).click();
    return `Downloaded ${page.sidecarName}. Move it to the path below, or send it to whoever asked you.`;
  });
  offer('copy', async (sidecar) => {
    await navigator.clipboard.writeText(sidecar);
    return 'Copied. Paste it into the file below.';
  });
  const { showSaveFilePicker: pick } = window as { showSaveFilePicker?: SavePicker };
  byId('save').hidden = !pick;
  offer('save', async (sidecar) => {
    const file = await pick?.call(window, { suggestedName: page.sidecarName });
    const writer = await file?.createWritable();
    await writer?.write(sidecar);
    await writer?.close();
    return `Saved ${file?.name}. Tell whoever asked you that it is ready.`;
  });
}
