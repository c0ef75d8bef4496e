import { escapeHtml } from '../../../web/markup/markup.ts';

const MAX_ADDRESS_LENGTH = 2000;

export function asWritten(source: string): string {
  return `<p class="as-written">${escapeHtml(source)}</p>`;
}

/** Stands in for an image that the page does not load. */
export function imageLabel(description: string, address: string): string {
  const shown = escapeHtml(address.slice(0, 200));
  return `<span class="image" data-address="${shown}">${escapeHtml(description)}</span>`;
}

/** A link shows its real address, and leads only to the web or to mail, in a tab of its own. */
export function linkAttributes(address: string): Record<string, string> {
  const title = address.slice(0, 200);
  if (address.length > MAX_ADDRESS_LENGTH || !/^(https?:\/\/|mailto:)/i.test(address)) return { title };
  return { href: address, title, target: '_blank', rel: 'noopener noreferrer' };
}
