import fc from 'fast-check';
import { expect, test } from 'vitest';
import { textBox, type SubmittedView } from '../../../src/channels/slack/forms/form.ts';
import { typedTexts } from '../../../src/channels/slack/forms/restore-text.ts';
import { plain } from '../../../src/channels/slack/text.ts';
import { encodeEntities, toShortcodes } from '../../../src/sandbox/slack/text/characters.ts';

const PIECES = [
  ...'a &<>:\n'.split(''),
  '&amp;',
  '&lt;',
  '&amp;amp;',
  ':tada:',
  ':b:',
  ':own_name:',
  '10:30',
  '🎉',
  '👍🏽',
  '❤️',
  '❤',
  '©',
  '🇩🇪',
  '👩‍💻',
  '👩🏽‍💻',
];
const text = fc.array(fc.constantFrom(...PIECES), { minLength: 1 }).map((pieces) => pieces.join(''));
const WAYS = [
  (same: string) => same,
  encodeEntities,
  toShortcodes,
  (both: string) => encodeEntities(toShortcodes(both)),
];

function read(initial: string, returned: string) {
  const block = {
    type: 'input',
    block_id: 'box',
    label: plain('Box'),
    element: textBox({ initial_value: initial }),
  };
  return typedTexts({
    blocks: [block],
    state: { values: { box: { value: { value: returned } } } },
  } as unknown as SubmittedView).get('box');
}

test('whichever way Slack spells a text, only what the person added is new', () => {
  const property = fc.property(
    text,
    fc.constantFrom('', ' Thanks'),
    fc.constantFrom(...WAYS),
    (initial, added, spell) => {
      expect(read(initial, spell(initial + added))).toBe(initial + added);
    },
  );
  fc.assert(property, { seed: 7, numRuns: 3000 });
});

test.each([
  ['one emoji for another', 'Done 🎉', 'Done :rocket:', 'Done 🚀'],
  ['an emoji under a name that only Slack uses', 'Hi 🇩🇪', 'Hello :flag-de:', 'Hello 🇩🇪'],
  ['an entity that was typed into HTML', '<p>A</p>', '<p>A &amp; B</p>', '<p>A &amp; B</p>'],
  ['a shortcode that was typed beside a real emoji', '🎉', '🎉 :tada:', '🎉 :tada:'],
])('it reads %s', (_case, initial, returned, typed) => {
  expect(read(initial, returned)).toBe(typed);
});
