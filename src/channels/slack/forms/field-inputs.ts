import type { InputBlock, KnownBlock } from '@slack/types';
import { valueFields, type Field } from '../../../gate/content/feedback/fields.ts';
import { sha256 } from '../../../gate/content/json.ts';
import type { ReviewView } from '../../../gate/review/view.ts';
import { oneLine } from '../../../gate/text/reveal.ts';
import { draftFields } from '../../../present/draft.ts';
import { byParent, UNDER } from '../../../present/outline.ts';
import { editableFields, type FormField } from '../../../present/review-form.ts';
import { line, richText, span } from '../rich-text.ts';
import { plain, unescapeMarkup } from '../text.ts';
import { controlOf, textBoxOf, wholeChoices } from './field-controls.ts';
import { inputIn, type SubmittedView } from './form.ts';
import { appendToggle, toggleValues } from './toggles.ts';

/** An input takes 3,000 characters. The difference is room to write. */
export const FIELD_LENGTH = 2400;
export const FIELD = 'field:';
const MOST_LOCKED = 8;
/** Of a view's 100 blocks. The rest is for the decision, comments, warnings and added items. */
const MOST_BLOCKS = 80;
/** Headings take blocks too, so a form that is larger than this with them has whole labels instead. */
const MOST_WITH_HEADINGS = 60;
const HEADING_LENGTH = 150;
const OBJECTION_BLOCKS = 15;
/** Of a view's 250 kB, which must also hold what a person typed into a text that has since changed. */
const MOST_BYTES = 80_000;

/** @param on The ids of the toggles that are on. */
export const fieldsOf = (view: ReviewView, on: string[]): FormField[] =>
  editableFields(view, FIELD_LENGTH, toggleValues(on));

/**
 * Slack keeps what an input holds for as long as its id stays, so the id changes exactly when the text does.
 * A new item's path and label shift when another is removed, so they are no part of its id.
 */
export function blockIdOf({ id, absent, path, label, kind, value, choices }: Field): string {
  const place = absent ? [id, kind] : [path, label];
  return FIELD + sha256(JSON.stringify([...place, value, ...(choices ?? [])])).slice(0, 16);
}

export function fitsEditForm(view: ReviewView): boolean {
  // Each input takes a block, so a large form is known to be one before it is drawn.
  const values = valueFields(view.content, {
    locked: view.locked,
    schema: view.schema,
    maxLength: FIELD_LENGTH,
  });
  if (values.filter(({ locked }) => !locked).length > MOST_BLOCKS) return false;
  const blocks = fieldInputs(view, []);
  const room = MOST_BLOCKS - (view.comments.some(({ open }) => open) ? OBJECTION_BLOCKS : 0);
  return blocks.length <= room && Buffer.byteLength(JSON.stringify(blocks)) <= MOST_BYTES;
}

/** Locked fields are only named, with their start: all of them can be read on the card. */
function lockedFields(view: ReviewView): KnownBlock[] {
  const locked = draftFields(view).filter((field) => field.locked);
  const lines = locked
    .slice(0, MOST_LOCKED)
    .map(({ label, text }) => line(span(`🔒 ${oneLine(label, 80)}: `, 'label'), oneLine(text, 150)));
  const rest = locked.length - lines.length;
  return richText(rest > 0 ? [...lines, line(span(`and ${rest} more, on the card`, 'aside'))] : lines);
}

/** @param form The form that is being drawn again. */
export function fieldInputs(view: ReviewView, on: string[], form?: SubmittedView): KnownBlock[] {
  const fields = fieldsOf(view, on);
  const inputs = fields.filter(({ kind }) => kind !== 'toggle');
  const draw = (groups: { heading?: string; fields: FormField[] }[]): KnownBlock[] => {
    const headings = new Map(groups.map((group) => [group.fields[0]?.id, group.heading]));
    const labels = new Map(groups.flatMap((group) => group.fields.map(({ id, label }) => [id, label])));
    const blocks = lockedFields(view);
    for (const field of fields) {
      const heading = headings.get(field.id);
      if (heading) blocks.push({ type: 'header', text: plain(heading) });
      if (field.kind === 'toggle') appendToggle(blocks, field);
      else blocks.push(inputOf(field, labels.get(field.id) ?? field.label, form), ...wholeChoices(field));
    }
    return blocks;
  };
  const grouped = draw(
    byParent(inputs).filter(({ heading }) => heading && plain(heading).text.length <= HEADING_LENGTH),
  );
  return grouped.length <= MOST_WITH_HEADINGS ? grouped : draw([]);
}

/** An input with the label that it would have without the heading above it. */
export function withWholeLabel(block: InputBlock, { blocks }: SubmittedView): InputBlock {
  const heading = blocks.slice(0, blocks.indexOf(block)).findLast((one) => one.type === 'header');
  if (!heading || !block.label.text.startsWith(UNDER)) return block;
  return { ...block, label: plain(unescapeMarkup(`${heading.text.text} ${block.label.text}`)) };
}

function inputOf(field: FormField, label: string, form: SubmittedView | undefined): InputBlock {
  const id = blockIdOf(field);
  // Forms of format 1 have text boxes only, and another element would lose what was typed in one.
  const wasText = form && inputIn(form, id)?.element.type === 'plain_text_input';
  const element = wasText ? textBoxOf(field) : controlOf(field);
  const explainsItself = element.type !== 'plain_text_input' && field.kind !== 'text';
  const hint = [field.help, !explainsItself && field.hint].filter(Boolean).join(' ');
  // Slack sends no form while a required input is blank, even one that nobody touched.
  const startsBlank = 'options' in element ? !('initial_option' in element) : field.value.trim() === '';
  return {
    type: 'input',
    block_id: id,
    label: plain(label),
    optional: !field.required || (startsBlank && !field.absent),
    element,
    ...(hint && { hint: plain(hint) }),
  };
}
