import fc from 'fast-check';
import { DomUtils, parseDocument } from 'htmlparser2';
import { expect, test } from 'vitest';
import { bodyHtml } from '../../src/channels/email/body/html.ts';
import { bodyText } from '../../src/channels/email/body/text.ts';
import { requestContent, requestMail } from '../../src/channels/email/request-mail.ts';
import { cardOf } from '../../src/channels/slack/card/card.ts';
import { inspectContent } from '../../src/gate/content/checks/inspect-content.ts';
import { hashJson } from '../../src/gate/content/json.ts';
import type { Json, ReviewView } from '../../src/index.ts';
import { reviewAsText } from '../../src/present/plain-text.ts';
import { markup } from '../../src/web/markup/markup.ts';
import { reviewPage } from '../../src/web/review/page.ts';
import { deskChannel, startGate } from '../support/gate.ts';
import { scratchFolder } from '../support/scratch.ts';

/** The words of some HTML and the tags around them. Attributes are left out, since nobody sees them. */
const htmlAsSeen = (html: string) => {
  const seen = (node: any): string =>
    DomUtils.isTag(node)
      ? `<${node.name}>${node.children.map(seen).join('')}</>`
      : DomUtils.textContent(node);
  return parseDocument(html).children.map(seen).join('');
};
const mailOf = (view: ReviewView) =>
  requestMail(
    view,
    'request',
    requestContent(view, { link: undefined, timeZone: 'UTC', attached: true }),
    { link: undefined, replyAddress: 'replies@acme.example', shortened: false },
    [],
  );
const person = { id: 'ana', name: 'Ana', channel: 'desk' };

const SURFACES: Record<string, (view: ReviewView) => string> = {
  Slack: (view) => {
    const { blocks, overflows } = cardOf(view, 'version');
    return JSON.stringify([blocks, overflows], (key, value) =>
      /_id$|^value$/.test(key) ? undefined : value,
    );
  },
  'the mail as text': (view) => bodyText(mailOf(view)),
  'the mail as HTML': (view) => htmlAsSeen(bodyHtml(mailOf(view))),
  'the page': (view) =>
    htmlAsSeen(markup`${reviewPage({ view, person, url: '/r/x', closed: 'Read only.' }).main}`.html),
  'the terminal': reviewAsText,
};

/** Few keys and values, each chosen to look like another, so that a drawing that loses anything soon draws two alike. */
const KEYS = [
  'a',
  'b',
  'a › b',
  'a ',
  '',
  '0',
  '1',
  '2',
  '1001',
  '1002',
  '"1"',
  'a (text)',
  'a (list)',
  'a\nb',
  'a↵b',
  'Text',
  'to',
  'To',
  'subject',
  'body',
];
const SCALARS = [
  1,
  2,
  '1',
  '2',
  '1\n2',
  '"1"',
  true,
  'true',
  null,
  'null',
  '',
  ' ',
  '(empty)',
  'x',
  ' x',
  '" x"',
  'x\ny',
  'y',
  '[]',
  '{}',
  '["x"]',
  '\u202e',
  '⟦U+202E⟧',
];
const { value } = fc.letrec<{ value: Json }>((tie) => ({
  value: fc.oneof(
    { maxDepth: 3, depthSize: 'small' },
    fc.constantFrom<Json>(...SCALARS),
    fc.array(tie('value'), { maxLength: 2 }),
    fc.dictionary(fc.constantFrom(...KEYS), tie('value'), { maxKeys: 2, noNullPrototype: true }),
  ),
}));
const small: Json[] = [
  ...SCALARS,
  [],
  {},
  ...SCALARS.map((one) => [one]),
  ['x', 'y'],
  [1, 2],
  ['1', '2'],
  [[]],
  [{}],
  { b: 'x' },
];
const contents: Json[] = [
  ...small.flatMap((one) => [{ a: one }, [one], { a: [one] }, { a: { 1: one } }, { a: { 0: one } }]),
  ...KEYS.flatMap((key) => [
    { [key]: 1 },
    { [key]: 'x' },
    { a: { [key]: 1 } },
    { to: 'x', subject: 'x', body: 'x', [key]: 'y' },
  ]),
  ...SCALARS.filter((one) => typeof one === 'string' && one.trim() !== ''),
  ...fc
    .sample(value, { seed: 20261226, numRuns: 1500 })
    .filter((one) => Object.keys(Object(one)).length > 0 && typeof one === 'object'),
];

test.each(Object.entries(SURFACES))(
  'for any JSON, what %s draws identifies the content exactly',
  async (_name, draw) => {
    const people = deskChannel();
    await startGate({ dataDir: scratchFolder(), channels: [people.channel] }).open('Draft', 'all', 'desk:a');
    const view = { ...(await people.next()) };

    const drawn = new Map<string, Json>();
    const alike = contents.flatMap((content) => {
      const drawing = draw({
        ...view,
        content,
        original: content,
        findings: inspectContent(content, { internalDomains: [] }),
      });
      const other = drawn.get(drawing) ?? content;
      drawn.set(drawing, content);
      return hashJson(other) === hashJson(content) ? [] : [JSON.stringify([other, content])];
    });
    expect(alike).toEqual([]);
    expect(drawn.size).toBeGreaterThan(800);
  },
);
