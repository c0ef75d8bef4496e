import { z } from 'zod';
import type { Element } from './block-kit.ts';
import type { Quirks } from './settings.ts';
import { entryOf, type Control } from './views.ts';
import type { View } from './workspace.ts';

/** What Slack's client shows under a field that breaks its own rules. */
export function entryError(control: Control, view: View, quirks: Quirks): string | undefined {
  const { block, element } = control;
  if (block.type !== 'input') return undefined;
  const entry = entryOf(control, view.entries);
  const { length } = typeof entry === 'string' ? entry.trim() : entry;
  if (length === 0) return block.optional ? undefined : 'Please complete this required field.';
  return typeof entry === 'string' ? textError(element, entry, quirks) : undefined;
}

export function textError(element: Element, text: string, quirks: Quirks): string | undefined {
  switch (element.type) {
    case 'number_input':
      return numberError(element, text.trim());
    case 'email_text_input':
      return /^[^\s@]+@[^\s@]+$/.test(text.trim()) ? undefined : 'Please enter an email address.';
    case 'datepicker':
      return z.iso.date().safeParse(text).success ? undefined : 'Please enter a date.';
    case 'url_text_input':
      return URL.canParse(text) ? undefined : 'Please enter a URL.';
    case 'plain_text_input': {
      const { min_length: min = 0, max_length: max = quirks.typedTextCapped ? 3000 : Infinity } = element;
      if (text.length < min) return `Please enter at least ${min} characters.`;
      return text.length > max ? `Please enter no more than ${max} characters.` : undefined;
    }
    default:
      return undefined;
  }
}

function numberError(element: Extract<Element, { type: 'number_input' }>, text: string): string | undefined {
  const { is_decimal_allowed: decimals, min_value: min, max_value: max } = element;
  if (!/^-?(\d+(\.\d+)?|\.\d+)$/.test(text)) return 'Please enter a number.';
  if (!decimals && text.includes('.')) return 'Please enter a whole number.';
  if (Number(text) < Number(min)) return `Please enter ${min} or more.`;
  return Number(text) > Number(max) ? `Please enter ${max} or less.` : undefined;
}
