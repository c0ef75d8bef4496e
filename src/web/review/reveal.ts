import type { MaskedSecret } from '../../gate/content/secrets/masks.ts';
import { markup, type Child } from '../markup/markup.ts';

/** The credential behind each mask. Each stays closed until it is asked for, since others may see the screen. */
export function revealCard(secrets: MaskedSecret[]): Child {
  const rows = secrets.map(
    ({ mask, text }) =>
      markup`<li><details><summary>Reveal ${mask}</summary><div class="text" translate="no"><code>${text}</code></div></details></li>`,
  );
  return markup`<section class="card" id="masks"><h2>Masked credentials</h2><ul class="rows"><li class="soft">The draft keeps each credential unchanged. When you edit, leave its mask as it is, or replace all of it.</li>${rows}</ul></section>`;
}
