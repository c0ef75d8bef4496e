import type { InputBlock, KnownBlock, PlainTextOption } from '@slack/types';
import type { Field } from '../../../gate/content/feedback/fields.ts';
import { line, span, textBlocks } from '../rich-text.ts';
import { option, plain } from '../text.ts';
import { textBox, VALUE } from './form.ts';

/** Slack's menus cannot be cleared, so one that may be left empty has this option. */
export const UNSET = 'unset';
const MOST_RADIOS = 3;
/** A menu cuts a longer option on a phone, where a radio button wraps it. */
const MENU_WIDTH = 40;
const OPTION_LENGTH = 75;
const BOOLEANS = ['true', 'false'].map((value) => ({ value, label: value }));

const PLAIN_NUMBER = /^(?=.{1,15}$)-?\d+(\.\d+)?$/;
const PLAIN_ADDRESS = /^\w+([.+-]\w+)*@([a-z\d]+(-[a-z\d]+)*\.)+[a-z]{2,}$/;
const PLAIN_URL = /^https?:\/\/([a-z\d-]+\.)+[a-z]{2,}(\/[\w./?=&%#+~-]*)?$/;
const EXAMPLES: Partial<Record<NonNullable<Field['format']>, string>> = {
  date: '2027-01-31',
  'date-time': '2027-01-31T09:30:00Z',
  time: '09:30:00Z',
};

const isDate = (text: string): boolean =>
  /^(19|20)\d\d-\d\d-\d\d$/.test(text) && new Date(text).toJSON()?.startsWith(text);

/** Slack's own element for a field, but only one that holds its value exactly. Anything else is a text box. */
export function controlOf(field: Field): InputBlock['element'] {
  const { kind, format, value, required, multiline } = field;
  const filled = { action_id: VALUE, ...(value !== '' && { initial_value: value }) };
  const holds = (pattern: RegExp): boolean => !multiline && (value === '' || pattern.test(value));
  if (kind === 'choice' || kind === 'boolean') return menuOf(field);
  if (kind === 'number' && holds(PLAIN_NUMBER)) {
    const isWhole = format === 'integer' && !value.includes('.');
    return { type: 'number_input', is_decimal_allowed: !isWhole, ...filled };
  }
  if (format === 'email' && holds(PLAIN_ADDRESS)) return { type: 'email_text_input', ...filled };
  if (format === 'uri' && holds(PLAIN_URL)) return { type: 'url_text_input', ...filled };
  // A date picker cannot be cleared, and the time pickers drop seconds and offsets.
  if (format === 'date' && required && (field.absent || isDate(value)))
    return { type: 'datepicker', action_id: VALUE, ...(value !== '' && { initial_date: value }) };
  return textBoxOf(field);
}

export function textBoxOf({ value, multiline, format }: Field): InputBlock['element'] {
  const example = format && EXAMPLES[format];
  return textBox({
    multiline,
    ...(value !== '' && { initial_value: value }),
    ...(example && { placeholder: plain(`Such as ${example}`) }),
  });
}

/** Whether an option would cut a choice, or fold its white space. */
const hasCutChoice = ({ choices = [] }: Field): boolean =>
  choices.some(({ label }) => plain(label).text.length > OPTION_LENGTH || /^\s|\s$|\s\s|[^\S ]/.test(label));

function menuOf(field: Field): InputBlock['element'] {
  const { choices = BOOLEANS, required, value } = field;
  const numbered = hasCutChoice(field);
  const options: PlainTextOption[] = [
    ...choices.map((one, index) => option(numbered ? `${index + 1}. ${one.label}` : one.label, one.value)),
    ...(required ? [] : [option('(not set)', UNSET)]),
  ];
  const initial = options.find((one) => one.value === (value || UNSET));
  const isWide = options.some(({ text }) => text.text.length > MENU_WIDTH);
  const type = options.length <= (isWide ? 10 : MOST_RADIOS) ? 'radio_buttons' : 'static_select';
  return { type, action_id: VALUE, options, ...(initial && { initial_option: initial }) };
}

/** The choices whole, by their numbers in the menu, when an option cannot hold one of them. */
export function wholeChoices(field: Field): KnownBlock[] {
  if (!hasCutChoice(field)) return [];
  const choices = field.choices?.map(({ label }, index) => line(span(`${index + 1}. `, 'label'), label));
  return textBlocks([line(span('The choices in full', 'aside')), ...(choices ?? [])]);
}
