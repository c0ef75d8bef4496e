import type { Field } from '../../gate/feedback/fields.ts';
import { markup, prose, type Child } from '../markup.ts';

export const htmlLabel = (label: string): string => label.replace(/^html\b/i, 'HTML');

/** An HTML body as recipients may see it, and as it is written. The frame can run nothing and load nothing. */
export function htmlBody({ id, label, value }: Field, url: string, previewOpen: boolean): Child {
  return markup`<div class="html-body">
<details class="looks"${previewOpen && ' open'}><summary>Preview <span class="soft">without remote images or unsent edits</span></summary>
<iframe sandbox loading="lazy" title="Preview of the HTML" src="${url}/preview/${id}"></iframe></details>
<details class="source"><summary>${htmlLabel(label)}</summary><div class="text">${prose(value)}</div></details></div>`;
}
