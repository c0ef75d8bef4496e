import { expect, test } from 'vitest';
import { bodyHtml } from '../../src/channels/email/body/html.ts';
import { draftBlock } from '../../src/channels/email/body/sections.ts';
import { sectionParagraphs } from '../../src/channels/slack/card/sections.ts';
import { richText } from '../../src/channels/slack/rich-text.ts';
import type { ReviewView } from '../../src/index.ts';
import { draftFields } from '../../src/present/draft.ts';
import { renderedMarkdown } from '../../src/present/markdown.ts';

const fieldsOf = (markdown: string) =>
  draftFields({ content: { markdown }, locked: [], attachments: [] } as unknown as ReviewView);
const rendered = (source: string) =>
  renderedMarkdown(fieldsOf(source)[0]!)
    ?.map(({ text, style }) => (style ? `{${style} ${text}}` : text))
    .join('');

test.each([
  [
    '# News\n\nIt is **big**, *new* and `free`.',
    '{bold News}\n\nIt is {bold big}, {italic new} and {code free}.',
  ],
  ['- a\n  - b\n\n3. c\n3. d', '• a\n    • b\n3. c\n4. d'],
  ['> Said\n\n```\nrun\n```', '│ Said\n\n{code run}'],
  ['[bank.example](https://bank.example@other.example/x)', 'bank.example (https://other.example/x)'],
  ['[Pay](https://аpple.example)', 'Pay (https://xn--pple-43d.example/)'],
  ['![Logo](https://cdn.example/a.png)', '[Image: Logo (https://cdn.example/a.png)]'],
  ['Plain words, ~~struck~~ or <b>tagged</b>.', undefined],
  ['**long** '.repeat(2000), undefined],
])('Markdown is rendered as styled text, case %#', (source, text) => expect(rendered(source)).toBe(text));

const TRICKY = '**Hi** <!channel> <@U1> @here <img src=x> &#x202e; [bank.example](https://other.example)';

test('a card shows Markdown rendered and as source, in elements that can neither mention nor link', () => {
  const paragraphs = sectionParagraphs({
    id: 'draft',
    title: 'Draft',
    layout: 'fields',
    fields: fieldsOf(TRICKY),
  });
  const elements: any[] = richText(paragraphs)[0]!.elements.flatMap((part): unknown[] => part.elements);
  expect(new Set(elements.map(({ type }) => type))).toEqual(new Set(['text']));
  expect(elements).toContainEqual({ type: 'text', text: 'Hi', style: { bold: true } });
  expect(elements.map(({ text }) => text).join('')).toContain(
    `⟦U+202E⟧ bank.example (https://other.example/)markdown (source)${TRICKY}`,
  );
});

test('a mail shows Markdown rendered and as source, and loads or links nothing', () => {
  const html = bodyHtml([draftBlock(fieldsOf(TRICKY))]);
  expect(html).toMatch(/<b>Hi<\/b>.*bank\.example \(https:\/\/other\.example\/\)[^]*\(source\).*\*\*Hi\*\*/);
  expect(html).not.toMatch(/<(a|img)\b|\u202e/);
});
