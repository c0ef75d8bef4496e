import type { Button, KnownBlock } from '@slack/types';
import type { Field, FieldValues } from '../../../gate/content/feedback/fields.ts';
import { joinNames } from '../../../gate/content/pointer.ts';
import { button, plain } from '../text.ts';

const TOGGLE = 'review.toggle:';
export const TOGGLE_ACTION = new RegExp(`^${TOGGLE}`);
const MOST_IN_A_ROW = 25;

export const toggleValues = (on: string[]): FieldValues => Object.fromEntries(on.map((id) => [id, 'true']));

/** A button says what to set its toggle to, so a second tap does not undo the first. */
const toggleButton = ({ id, label, value }: Field): Button =>
  button(label, TOGGLE + id, value ? 'off' : 'on');

/** The toggles that are on after a press. */
export function afterPress(on: string[], press: { action_id: string; value?: string }): string[] {
  const id = press.action_id.slice(TOGGLE.length);
  return [...on.filter((other) => other !== id), ...(press.value === 'on' ? [id] : [])];
}

/** Adds a toggle to the end of a form. Neighbouring buttons share a row, since a modal has only 100 blocks. */
export function appendToggle(blocks: KnownBlock[], toggle: Field): void {
  const last = blocks.at(-1);
  const accessory = toggleButton(toggle);
  if (toggle.role === 'remove' && toggle.value) {
    const name = joinNames([...toggle.groups.map((group) => group.name), toggle.name]);
    blocks.push({ type: 'section', text: plain(`🗑️ ${name} will be removed.`), accessory });
  } else if (last?.type === 'actions' && last.elements.length < MOST_IN_A_ROW) last.elements.push(accessory);
  else blocks.push({ type: 'actions', elements: [accessory] });
}
