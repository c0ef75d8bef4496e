import { el, type Child } from '../markup.ts';
import { APP } from '../slack/settings.ts';
import { labelText } from '../slack/text/read.ts';
import type { View } from '../slack/workspace.ts';
import { renderBlocks } from './blocks.ts';
import { avatar } from './conversation.ts';
import type { Visit } from './visit.ts';

export function renderModal(visit: Visit, view: View): Child {
  const { definition, id } = view;
  if (definition.type !== 'modal') return undefined;
  const { title, blocks, submit, close } = definition;
  const byDefault = view.stack.length > 1 ? 'Back' : submit ? 'Cancel' : 'Close';
  const cancel = close ? labelText(close, visit) : byDefault;
  return el(
    'div.backdrop',
    { id: `view-${id}` },
    el(
      'form.modal',
      {
        role: 'dialog',
        'aria-modal': 'true',
        'aria-labelledby': 'modal-title',
        'data-view': id,
        tabindex: -1,
      },
      el(
        'header',
        avatar(visit.directory.user(APP.userId)),
        el('h2.grow', { id: 'modal-title' }, labelText(title, visit)),
        el('button.close', { type: 'button', 'data-dismiss': 'close', 'aria-label': 'Close the modal' }, '×'),
      ),
      el('div.modal-body', { tabindex: 0 }, renderBlocks(blocks, { reader: visit, id, view })),
      el(
        'footer',
        el('button.button', { type: 'button', 'data-dismiss': 'cancel' }, cancel),
        submit && el('button.button.primary', { type: 'submit' }, labelText(submit, visit)),
      ),
    ),
  );
}
