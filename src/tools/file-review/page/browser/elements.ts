import { revealHidden } from '../../../../gate/text/reveal.ts';

export function byId<Type extends HTMLElement = HTMLElement>(id: string): Type {
  return document.getElementById(id) as Type;
}

/** A new element. Strings become text, with invisible characters spelt out, and never markup. */
export function element(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children.map((child) => (typeof child === 'string' ? revealHidden(child) : child)));
  return made;
}

export function button(text: string, label: string, onClick: () => void): HTMLElement {
  const made = element('button', 'quiet', text);
  made.setAttribute('type', 'button');
  made.setAttribute('aria-label', label);
  made.addEventListener('click', onClick);
  return made;
}

export function radios(name: string): RadioNodeList {
  return document
    .querySelector<HTMLInputElement>(`[name=${name}]`)
    ?.form?.elements.namedItem(name) as RadioNodeList;
}

export function announce(message: string): void {
  byId('announcer').textContent = message;
}
