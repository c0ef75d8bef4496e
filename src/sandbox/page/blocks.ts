import { el, type Child } from '../markup.ts';
import type { Block } from '../slack/block-kit.ts';
import { labelText, passagesOfBlock } from '../slack/text/read.ts';
import { controlsOf } from '../slack/views.ts';
import { domId, renderControl, type Container } from './controls.ts';
import { renderPassages, renderText } from './rich-text.ts';

export function renderBlocks(blocks: Block[], container: Container): Child {
  return blocks.map((block) =>
    el(`div.block.${block.type}`, { id: domId(container, block.block_id) }, inside(block, container)),
  );
}

function inside(block: Block, container: Container): Child {
  const { reader, view } = container;
  const controls = controlsOf([block]);
  const rendered = controls.map((control) => renderControl(control, container));
  switch (block.type) {
    case 'section': {
      const fields = block.fields?.map((field) => el('div', renderText(field, reader)));
      const text = el('div.grow', renderText(block.text, reader), fields && el('div.fields', fields));
      return [text, block.accessory?.type === 'image' ? picture(block.accessory.alt_text) : rendered];
    }
    case 'context':
      return block.elements.map((element) =>
        el('div', element.type === 'image' ? picture(element.alt_text) : renderText(element, reader)),
      );
    case 'actions':
      return rendered;
    case 'divider':
      return el('hr');
    case 'image':
      return [renderText(block.title, reader), picture(block.alt_text)];
    case 'input': {
      const error = view?.errors[block.block_id ?? ''];
      const optional = block.optional && el('span.note', ' (optional)');
      return [
        el(
          'label.label',
          { for: domId(container, controls[0]?.key) },
          labelText(block.label, reader),
          optional,
        ),
        rendered,
        error !== undefined && el('div.error', { role: 'alert' }, error),
        block.hint && el('div.note', renderText(block.hint, reader)),
      ];
    }
    default:
      return renderPassages(passagesOfBlock(block, reader), reader);
  }
}

/** The page fetches nothing from outside, so an image shows as its description. */
function picture(description: string): Child {
  return el('span.picture', description);
}
