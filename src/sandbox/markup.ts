/** HTML that is safe to send. Everything else that goes into an element is escaped. */
export interface Markup {
  html: string;
}

export type Child = Markup | string | false | undefined | Child[];
export type Attributes = Record<string, string | number | boolean | undefined>;

const VOID = new Set(['br', 'hr', 'input', 'link', 'meta']);

/** `selector` is a tag with its classes, as in `div.card.open`. */
export function el(selector: string, attributes: Attributes = {}, ...children: Child[]): Markup {
  const [tag = 'div', ...classes] = selector.split('.');
  const all: Attributes = { class: classes.join(' ') || undefined, ...attributes };
  const pairs = Object.entries(all)
    .filter(([, value]) => value !== undefined && value !== false)
    .map(([name, value]) => (value === true ? ` ${name}` : ` ${name}="${escape(String(value))}"`));
  const open = `<${tag}${pairs.join('')}>`;
  return { html: VOID.has(tag) ? open : `${open}${toHtml(children)}</${tag}>` };
}

export function toHtml(child: Child): string {
  if (!child) return '';
  if (Array.isArray(child)) return child.map(toHtml).join('');
  return typeof child === 'string' ? escape(child) : child.html;
}

function escape(text: string): string {
  return text
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;')
    .replaceAll('"', '&quot;');
}
