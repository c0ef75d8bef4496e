import type { Draft, DraftItem } from './draft.ts';
import { announce, button, byId, element, radios } from './elements.ts';
import type { EarlierObjection } from './page-data.ts';

const titled = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1).toLowerCase();

function cardHead(kind: string, block: string, ...more: (Node | string)[]): HTMLElement {
  const head = element('div', 'card-head', element('span', `tag ${kind.toLowerCase()}`, titled(kind)));
  if (block) {
    const link = element('a', '', block);
    link.setAttribute('href', `#${block}`);
    head.append(link);
  }
  head.append(element('span', 'card-end', ...more));
  return head;
}

export function showEarlier(draft: Draft, earlier: EarlierObjection[], changed: () => void): void {
  byId('earlier').hidden = earlier.length === 0;
  for (const { reference, round, severity, by, text, quote, block } of earlier) {
    const box = Object.assign(document.createElement('input'), { type: 'checkbox' });
    box.checked = draft.resolved.includes(reference);
    box.setAttribute('aria-label', `Resolved: ${reference}`);
    box.addEventListener('change', () => {
      draft.resolved = [
        ...draft.resolved.filter((other) => other !== reference),
        ...(box.checked ? [reference] : []),
      ];
      changed();
    });
    const card = element('li', 'card', cardHead(severity, block, `${by}, round ${round}`));
    if (quote) card.append(element('blockquote', '', quote));
    card.append(element('p', '', text), element('label', 'choice', box, 'Resolved'));
    byId('earlier-list').append(card);
  }
}

export function showItems(
  draft: Draft,
  change: (item: DraftItem, index: number) => void,
  changed: () => void,
): void {
  const cards = draft.items.map((item, index) => {
    const name = `${item.kind.toLowerCase()} ${index + 1}`;
    const remove = (): void => {
      draft.items.splice(index, 1);
      changed();
      byId('items-title').focus();
      announce(`Removed ${name}.`);
    };
    const actions = [
      button('Change', `Change ${name}`, () => change(item, index)),
      button('Remove', `Remove ${name}`, remove),
    ];
    const card = element('li', 'card', cardHead(item.kind, item.block, ...actions));
    if (item.kind === 'EDIT') {
      card.append(element('p', '', element('del', '', item.before), ' ', element('ins', '', item.after)));
    } else if (item.quote) card.append(element('blockquote', '', item.quote));
    if (item.text.trim()) card.append(element('p', '', item.text));
    return card;
  });
  byId('items').replaceChildren(...cards);
  byId('no-items').hidden = cards.length > 0;
  byId('count').textContent = cards.length > 0 ? ` (${cards.length})` : '';
}

/** Approval is offered only while no objection stands. */
export function showVerdict(draft: Draft, earlier: EarlierObjection[]): void {
  const open =
    draft.items.filter(({ kind }) => kind === 'BLOCKER' || kind === 'MAJOR').length +
    earlier.filter(({ reference }) => !draft.resolved.includes(reference)).length;
  if (open > 0 && draft.verdict === 'approve') draft.verdict = 'changes';
  byId<HTMLInputElement>('approve').disabled = open > 0;
  radios('verdict').value = draft.verdict;
  const withEdits = draft.items.some(({ kind }) => kind === 'EDIT') ? 'with your edits' : 'as it stands';
  byId('approve-hint').textContent =
    open > 0 ? `not while ${open === 1 ? 'an objection is' : `${open} objections are`} open` : withEdits;
}
