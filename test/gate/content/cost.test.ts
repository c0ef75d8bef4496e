import { expect, test } from 'vitest';
import { cardOf } from '../../../src/channels/slack/card/card.ts';
import { inspectContent } from '../../../src/gate/content/checks/inspect-content.ts';
import { applyEdits } from '../../../src/gate/content/feedback/apply.ts';
import { boundedDiffer } from '../../../src/gate/content/feedback/bounded-diff.ts';
import { deriveEdits } from '../../../src/gate/content/feedback/derive.ts';
import { hashJson } from '../../../src/gate/content/json.ts';
import { quoteMasker, withMasks } from '../../../src/gate/content/secrets/masks.ts';
import { edit } from '../../../src/gate/review/edit.ts';
import { evolveAll } from '../../../src/gate/review/evolve.ts';
import { initialState } from '../../../src/gate/review/initial-state.ts';
import { viewOf } from '../../../src/gate/review/view.ts';
import { cached } from '../../../src/gate/text/cache.ts';
import { parseUrl } from '../../../src/gate/text/url.ts';
import type { Json, ReviewView } from '../../../src/index.ts';
import { draftFields } from '../../../src/present/draft.ts';
import { reviewAsText } from '../../../src/present/plain-text.ts';
import { markup } from '../../../src/web/markup/markup.ts';
import { renderMarkdown } from '../../../src/web/review/draft/markdown.ts';
import { readForm } from '../../../src/web/review/form.ts';
import { reviewPage } from '../../../src/web/review/page.ts';
import { COSTLY, prose, wideHost } from '../../support/costly-content.ts';
import { deskChannel, startGate } from '../../support/gate.ts';
import { scratchFolder } from '../../support/scratch.ts';

const person = { id: 'ana', name: 'Ana', channel: 'desk' };
const pageOf = (view: ReviewView, posted = '') =>
  markup`${reviewPage({ view, person, url: '/r/x', form: readForm(new URLSearchParams(posted)) }).main}`.html;
const times = <T>(length: number, make: (n: number) => T) => Array.from({ length }, (_none, n) => make(n));

function start() {
  const people = deskChannel();
  const gate = startGate({ dataDir: scratchFolder(), channels: [people.channel] });
  const open = (content: Json, options = {}) => gate.open(content as object, 'all', 'desk:a', options);
  return { people, open };
}

const REFUSED: Record<string, RegExp> = {
  'a long key over 1,000 numbers': /content has keys that are too long/,
  'lists in lists': /content has more than 2,000 lists and objects/,
  'many lists 30 deep': /content has too many deeply nested lists/,
  'schema: a pattern of open brackets': /is not a regular expression/,
  'schema: a long description on every field': /options.schema makes too large a form/,
  'schema: a menu on every field': /options.schema makes too large a form/,
  'schema: alternatives on every field': /options.schema makes too large a form/,
};

test.each(Object.entries(REFUSED))('%s is refused with its cause', async (name, cause) => {
  const { content, options } = COSTLY[name]!(250_000, 1);
  await expect(start().open(content, options)).rejects.toThrow(cause);
});

test.each(Object.keys(COSTLY).filter((name) => !(name in REFUSED)))(
  '%s is accepted, and what is drawn of it is bounded',
  async (name) => {
    const { people, open } = start();
    const { content, options } = COSTLY[name]!(20_000, 1);
    await open(content, options);
    const view = await people.next();

    expect(JSON.stringify(view.findings).length).toBeLessThan(5000);
    expect(reviewAsText(view).length).toBeLessThan(400_000);
    expect(pageOf(view).length).toBeLessThan(1_000_000);
    expect(pageOf(view, 'step=edit').length).toBeLessThan(1_000_000);
  },
);

test('sentences as keys, addresses as keys over objects, and wrapped values are accepted', async () => {
  const { open } = start();
  const row = { status: 200, title: 'Home', seen: true, size: 1, depth: 2 };
  for (const content of [
    Object.fromEntries(times(100, (n) => [prose(2000, n), 'Translated.'])),
    Object.fromEntries(times(200, (n) => [`https://shop.example/${'page/'.repeat(60)}${n}`, row])),
    { items: times(999, (n) => ({ total: { N: `${n}` } })) },
  ])
    await expect(open(content)).resolves.toMatchObject({ status: 'pending' });
});

test('an edit cannot bring in what a draft may not hold', async () => {
  const { people, open } = start();
  await open({ note: 'Hello' }, { schema: { type: 'object' } });
  const content = { ['k'.repeat(5000)]: times(900, (n) => n) };

  expect(await people.answer(await people.next(), 'ana', { content })).toMatchObject({
    refusal: { code: 'invalid', message: expect.stringContaining('keys that are too long') },
  });
});

test('a stored review that would now be refused is shown whole as JSON, masked and locked', () => {
  const token = `ghp_${'Zq7'.repeat(12)}`;
  const content = { ['k'.repeat(250_000)]: times(999, (n) => ({ n })), note: `Use ${token}` };
  const stages = [{ routes: [{ address: 'desk:a', channel: 'desk' }], quorum: 1 }];
  const request = { content, hash: hashJson(content), level: 'all' as const, stages, maxRounds: 5 };
  const opened = initialState(
    { id: 'r', request, actor: person, timeout: 0, internal: false, announce: [] },
    0,
  );
  const state = evolveAll(opened.state, opened.events, 0);
  const view = viewOf(
    state,
    0,
    {
      internalDomains: [],
      addressRules: [{ name: 'desk', accepts: () => true, masksCredentials: true }],
      inspect: (text) => inspectContent(text, { internalDomains: [] }),
    },
    0,
  );

  expect(JSON.parse(view.content as string)).toEqual({ ...content, note: `Use ${view.masks?.[0]?.mask}` });
  expect(draftFields(view)).toMatchObject([{ text: view.content, locked: true }]);
  for (const drawn of [reviewAsText(view), pageOf(view), JSON.stringify(cardOf(view))]) {
    expect(drawn).toContain('All of it is shown as JSON');
    expect(drawn).not.toContain(token);
    expect(drawn.length).toBeLessThan(700_000);
  }
  expect(edit(state, person, view.content)).toEqual([]);
  expect(edit(state, person, 'Other words')).toMatchObject({ code: 'locked' });
});

test('a host that is too long to exist is never parsed, and a label that hides one is reported', () => {
  const overlong = `https://${wideHost(300)}`;
  for (const address of [overlong, ` ht\ttps:${wideHost(300)}/`, `https://a@${wideHost(300)}`])
    expect(parseUrl(address)).toBeUndefined();
  expect(parseUrl(`https://${'u'.repeat(300)}@a.example/${'p'.repeat(300)}`)?.host).toBe('a.example');

  const detailsOf = (text: string) =>
    inspectContent(text, { internalDomains: [] }).map(({ detail }) => detail);
  expect(detailsOf(`[bank.com]: ${overlong}\n\n${'[bank.com] '.repeat(1000)}`)).toEqual([
    'A link names another host: “bank.com” leads to a host with an overlong name.',
  ]);
  expect(detailsOf(`[bank.com]: https://bank.com:${'1'.repeat(3000)}@other.com\n\n[bank.com]`)).toContain(
    'A link names another host: “bank.com” leads to other.com.',
  );
});

test('the comparisons of many unlike texts share one allowance', () => {
  const diff = boundedDiffer();
  let comparisons = 0;
  const same = (a: string, b: string) => (comparisons++, a === b);
  for (let field = 0; field < 1000; field++)
    diff(
      times(100, (n) => `a${n}`),
      times(100, (n) => `b${n}`),
      same,
    );

  expect(comparisons).toBeLessThan(1_000_000);
  expect(diff(['a', 'b', 'c'], ['a', 'x', 'c'])).toHaveLength(4);
});

test.each(['1,000 short texts', 'one word, repeated'])(
  'edits of %s stay exact past the allowance',
  (name) => {
    const [before, after] = [1, 2].map((seed) => COSTLY[name]!(100_000, seed).content) as [Json, Json];
    expect(applyEdits(before, deriveEdits(before, after))).toEqual(after);
  },
);

test('only so much of one draft is rendered as Markdown, and the rest is shown as its source', async () => {
  const { people, open } = start();
  const text = '*a* '.repeat(2000).trim();
  await open(Object.fromEntries(times(25, (n) => [`${n}markdown`, text])));
  const fields = draftFields(await people.next());

  expect(fields.filter(({ format }) => format === 'markdown')).toHaveLength(3);
  expect(fields.map((field) => field.text)).toEqual(times(25, () => text));
});

test('a table is rendered unless its short rows would be padded to more cells than it has characters', () => {
  const head = `${'|a'.repeat(50)}\n${'|-'.repeat(50)}\n`;
  expect(renderMarkdown(head + `${'|b'.repeat(50)}\n`.repeat(50))?.html).toContain('<table');
  expect(renderMarkdown(head + 'b\n'.repeat(50))).toBeUndefined();
});

test('each of many short HTML bodies is read once, and the cache forgets beyond its size', () => {
  let reads = 0;
  const read = cached(() => reads++);
  const bodies = times(1000, (n) => `<p>${n}`.padEnd(250));
  for (const body of [...bodies, ...bodies]) read(body);
  expect(reads).toBe(1000);

  for (const n of [1, 2, 3]) read(`${n}`.repeat(250_000));
  read(bodies[0]!);
  expect(reads).toBe(1004);
});

test.each([10, 5000])('a piece of a credential is masked after %i characters of other words', (length) => {
  const texts = ['a1B2c3D4e5F6g7H8i9J0', 'z9Y8x7W6v5U4t3S2r1Q0'];
  const secrets = withMasks(
    texts.map((text) => ({ kind: 'secret', text })),
    'r',
  );
  const words = prose(length, 1);

  expect(quoteMasker(secrets)(`${words}${texts[1]!.slice(3, 17)}… ${texts[0]!.slice(0, 12)}…`)).toBe(
    `${words}${secrets[1]!.mask}… ${secrets[0]!.mask}…`,
  );
});
