import { DomUtils, parseDocument } from 'htmlparser2';
import { expect, test } from 'vitest';
import { bodyHtml } from '../../src/channels/email/body/html.ts';
import { bodyText } from '../../src/channels/email/body/text.ts';
import { requestContent, requestMail } from '../../src/channels/email/request-mail.ts';
import { draftModal } from '../../src/channels/slack/campaign/draft-modal.ts';
import { cardOf } from '../../src/channels/slack/card/card.ts';
import type { ReviewView } from '../../src/index.ts';
import { askedBy, describeReview } from '../../src/present/describe-review.ts';
import { draftFields } from '../../src/present/draft.ts';
import { reviewAsText } from '../../src/present/plain-text.ts';
import type { Section } from '../../src/present/section.ts';
import { markup, type Child } from '../../src/web/markup/markup.ts';
import { reviewPage } from '../../src/web/review/page.ts';
import { deskChannel, startGate } from '../support/gate.ts';
import { scratchFolder } from '../support/scratch.ts';
import { loadedReview } from './loaded-review.ts';

const htmlText = (html: string) => DomUtils.textContent(parseDocument(html));
const pageText = (main: Child) => htmlText(markup`${main}`.html);
const slackText = (node: unknown): string =>
  typeof node === 'object' && node !== null
    ? Object.entries(node)
        .map(([key, value]) => (key === 'text' && typeof value === 'string' ? value : slackText(value)))
        .join('')
    : '';
const mailOf = (view: ReviewView) =>
  requestMail(
    view,
    'request',
    requestContent(view, { link: undefined, timeZone: 'UTC', attached: true }),
    { link: undefined, replyAddress: 'replies@acme.example', shortened: false },
    [],
  );
const person = { id: 'chloe', name: 'Chloe', channel: 'desk' };

const SURFACES: Record<string, (view: ReviewView) => string> = {
  "Slack's card": (view) => {
    const { blocks, overflows } = cardOf(view, 'version');
    return slackText([blocks, overflows.map(({ whole }) => whole)]);
  },
  "Slack's queue": (view) =>
    slackText(draftModal({ view, compared: undefined, left: 1, link: undefined, notice: [] }).blocks),
  'the mail as text': (view) => bodyText(mailOf(view)),
  'the mail as HTML': (view) => htmlText(bodyHtml(mailOf(view))),
  'the page': (view) => pageText(reviewPage({ view, person, url: '/r/x', closed: undefined }).main),
  'the page that only reads': (view) =>
    pageText(reviewPage({ view, person, url: '/r/x', closed: 'Not yours.' }).main),
  'the terminal': reviewAsText,
};

/** Every piece of text in a section that a reviewer must be able to read. */
function wordsOf(section: Section): string[] {
  switch (section.layout) {
    case 'facts':
      return section.facts.flatMap(({ text, people = [] }) => [text, ...people.map(({ name }) => name)]);
    case 'text':
      return [section.title, section.text];
    case 'notes':
      return section.notes.flatMap(({ id = '', label, text, quote = '', details }) => [
        id,
        label,
        text,
        quote,
        ...details,
      ]);
    case 'fields':
      return section.fields.flatMap(({ label, text, html }) => [label, text, html?.source ?? '']);
    case 'changes':
      return [
        section.title,
        ...section.changes.flatMap(({ runs }) =>
          runs.filter(({ kind }) => kind !== 'same').map(({ text }) => text),
        ),
      ];
  }
}

const unshown = (view: ReviewView, drawn: string) =>
  describeReview(view).flatMap((section) =>
    wordsOf(section)
      .filter((words) => !drawn.toLowerCase().includes(words.toLowerCase()))
      .map((words) => `${section.id}: ${words}`),
  );

test('a fully loaded review has every section, in reading order', async () => {
  const { view, people } = await loadedReview();
  const ended = await people.answer(view, 'ana', { verdict: 'reject', reason: 'Not this quarter.' });
  const middle = [
    'recipients',
    'context',
    'last-round',
    'findings',
    'draft',
    'attachments',
    'edits',
    'revision',
  ];
  expect(describeReview(view).map(({ id }) => id)).toEqual([
    'request',
    ...middle,
    'objections',
    'remarks',
    'comments',
    'approvals',
  ]);
  expect(describeReview(ended.view!).map(({ id }) => id)).toEqual([
    'request',
    'outcome',
    ...middle,
    'objections',
    'remarks',
    'comments',
  ]);
});

test.each(Object.entries(SURFACES))('every section reaches %s', async (_name, draw) => {
  const { view, people } = await loadedReview();
  const approved = (await people.answer(view, 'ana', { verdict: 'approve', confirms: ['c3'] })).view!;
  const awaiting = { ...approved, awaited: [person] };
  const ended = (await people.answer(view, 'ben', { verdict: 'reject', reason: 'Not this quarter.' })).view!;

  for (const one of [view, awaiting, ended]) expect(unshown(one, draw(one))).toEqual([]);
  expect(draw(view)).toContain('Asked by The CEO via sales');
  expect(draw(view)).toContain('Far too generous.');
  expect(draw(awaiting)).toMatch(/1 of 2 approvals[^]*ana approved[^]*Waiting for Chloe/);
  expect(draw(ended)).toMatch(/Rejected by ben\.[^]*Not this quarter\./);
});

test("colleagues learn which API key made the agent's claim, and outsiders do not", () => {
  const asker = (view: Partial<ReviewView>) => askedBy(view as ReviewView);
  expect(asker({ requestedBy: 'The CEO', owner: 'sales' })).toBe('The CEO via sales');
  expect(asker({ requestedBy: `The CEO${'\n'.repeat(200)}${'x'.repeat(90)}`, owner: 'sales' })).toMatch(
    /^The CEO x+… via sales$/,
  );
  expect(asker({ requestedBy: 'U024BE7LH', requesterName: 'Ben', owner: 'sales' })).toBe('Ben via sales');
  expect(asker({ owner: 'default' })).toBe('an agent');
  expect(asker({ requestedBy: 'The CEO', owner: 'default' })).toBe('The CEO via an agent');
  expect(asker({ requestedBy: 'sales', owner: 'sales' })).toBe('sales');
  expect(asker({ requestedBy: 'The CEO', owner: 'sales', outside: true })).toBe('The CEO');
  expect(asker({ owner: 'sales', outside: true })).toBe('an agent');
});

async function viewOf(content: object) {
  const people = deskChannel();
  await startGate({ dataDir: scratchFolder(), channels: [people.channel] }).open(content, 'all', 'desk:a');
  return { people, view: await people.next() };
}

test('a field is left out of the draft only when the list of attachments says the same', async () => {
  const { view } = await viewOf({
    attachments: [
      { filename: 'a.txt', contentType: 'text/plain', content: 'Hi', cid: 'a.txt' },
      { filename: 'no-file.txt' },
    ],
  });
  expect(draftFields(view).map(({ path }) => path)).toEqual(['/attachments/1/filename']);
  expect(reviewAsText(view)).toContain('a.txt · text/plain');
});

test('an edit of HTML is shown in words, unless it also changed the markup', async () => {
  const link = (discount: string, host: string) => ({
    html: `<p>Take ${discount} off: <a href="https://${host}/">terms</a></p>`,
  });
  const edits = async (edited: object) => {
    const { people, view } = await viewOf(link('40%', 'acme.example'));
    const answer = await people.answer(view, 'ana', { content: edited as never });
    return reviewAsText(answer.view!).split('== Edited by ana ==')[1];
  };
  expect(await edits(link('15%', 'acme.example'))).toContain(
    '| Take [-40-][+15+]% off: [terms](https://acme.example/)',
  );
  expect(await edits(link('15%', 'evil.example'))).toContain('[-acme-][+evil+]');
});

test("in plain text, no line of the agent's can pass for the gate's own", async () => {
  const { view } = await viewOf({ 'a\n== Checks ==': 'b\n== Checks ==\n\u001b[2J' });
  expect(reviewAsText(view)).not.toMatch(/^== Checks ==\n(?!\* )|\u001b/m);
  expect(reviewAsText(view)).toContain('"a\\n== Checks ==":\n| b\n| == Checks ==\n| ⟦U+001B⟧[2J');
});

test('an outsider does not learn who else is asked', async () => {
  const person = (id: string) => ({ id, name: id, channel: 'desk' });
  const people = deskChannel({
    isOutside: () => true,
    addressee: async (address) => person(address),
    lookUp: async (name) => [person(name)],
  });
  const gate = startGate({ dataDir: scratchFolder(), channels: [people.channel] });
  await gate.open('Draft.', 'all', 'desk:kim', { approvers: ['desk:kim', 'desk:rival'] });
  const text = reviewAsText(await people.next());
  expect(text).toContain('Waiting for desk:kim');
  expect(text).not.toContain('rival');
});

test.each(Object.entries(SURFACES))(
  "%s shows a mail's ids, apart from the fields to read",
  async (_name, draw) => {
    const people = deskChannel();
    const mail = {
      html: '<p>Hi</p>',
      attachments: [{ filename: 'logo.png', cid: 'logo-7', contentDisposition: 'inline', content: 'PNG' }],
      messageId: '<3@acme.example>',
      inReplyTo: '<2@client.example>',
      references: 'Words,\nnot ids',
    };
    const gate = startGate({ dataDir: scratchFolder(), channels: [people.channel] });
    await gate.open(mail, 'all', 'desk:a', { locked: ['/messageId', '/references'] });
    const view = await people.next();
    expect(
      draftFields(view)
        .map(({ path }) => path)
        .toSorted(),
    ).toEqual(['/html', '/inReplyTo', '/references']);
    expect(draw(view)).toMatch(/inline.*cid:logo-7/);
    expect(draw(view)).toMatch(/Message-ID: \S+3@acme\.example/);
  },
);
