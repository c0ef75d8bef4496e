import { z } from 'zod';

const flag = z.boolean().optional();
const style = z
  .strictObject({ bold: flag, italic: flag, strike: flag, code: flag, underline: flag, highlight: flag })
  .optional();
const some = z.string().min(1, 'must be more than 0 characters');

const Inline = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('text'), text: some, style }),
  z.strictObject({ type: z.literal('link'), url: some, text: z.string().optional(), unsafe: flag, style }),
  z.strictObject({ type: z.literal('user'), user_id: some, style }),
  z.strictObject({ type: z.literal('usergroup'), usergroup_id: some, style }),
  z.strictObject({ type: z.literal('channel'), channel_id: some, style }),
  z.strictObject({ type: z.literal('broadcast'), range: z.enum(['here', 'channel', 'everyone']), style }),
  z.strictObject({ type: z.literal('emoji'), name: some, unicode: z.string().optional(), style }),
  z.strictObject({
    type: z.literal('date'),
    timestamp: z.int(),
    format: some,
    url: z.string().optional(),
    fallback: z.string().optional(),
    style,
  }),
]);
export type Inline = z.infer<typeof Inline>;

const elements = z.array(Inline).min(1, 'must provide at least 1 items');
const border = z.int().optional();
const Section = z.strictObject({ type: z.literal('rich_text_section'), elements });

/** One paragraph, quote, code block or list of a `rich_text` block. The sandbox reads all text into these. */
export const Passage = z.discriminatedUnion('type', [
  Section,
  z.strictObject({ type: z.literal('rich_text_quote'), elements, border }),
  z.strictObject({ type: z.literal('rich_text_preformatted'), elements, border }),
  z.strictObject({
    type: z.literal('rich_text_list'),
    style: z.enum(['bullet', 'ordered']),
    elements: z.array(Section).min(1, 'must provide at least 1 items'),
    indent: z.int().min(0).max(8).optional(),
    offset: z.int().optional(),
    border,
  }),
]);
export type Passage = z.infer<typeof Passage>;

export function inlinesOf(passage: Passage): Inline[] {
  return passage.type === 'rich_text_list'
    ? passage.elements.flatMap((item) => item.elements)
    : passage.elements;
}
