import { expect, test } from 'vitest';
import { versionOf } from '../../src/gate/service/links.ts';
import type { Json } from '../../src/index.ts';
import { draftFields } from '../../src/present/draft.ts';
import { editableFields } from '../../src/present/review-form.ts';
import { markup } from '../../src/web/markup/markup.ts';
import { readForm } from '../../src/web/review/form.ts';
import { reviewPage } from '../../src/web/review/page.ts';
import { nested } from '../support/costly-content.ts';
import { deskChannel, startGate } from '../support/gate.ts';
import { scratchFolder } from '../support/scratch.ts';

const person = { id: 'ana', name: 'Ana', channel: 'desk' };
const times = <T>(length: number, make: (n: number) => T) => Array.from({ length }, (_none, n) => make(n));
const all = (html: string, pattern: RegExp) => Array.from(html.matchAll(pattern), (found) => found[1]!);
const controlsIn = (html: string) =>
  new Set(all(html, / name="(?:toggle" value=")?([fnt][\da-f]+(?:_\d+)?)"/g));
const editButtonsIn = (html: string) => all(html, / name="edit-near" value="(\w+)"/g);

async function open(content: Json, options = {}) {
  const people = deskChannel();
  const gate = startGate({ dataDir: scratchFolder(), channels: [people.channel] });
  await gate.open(content as object, 'all', 'desk:a', options);
  const view = await people.next();
  const pageAfter = (posted: string) =>
    markup`${reviewPage({ view, person, url: '/r/x', form: readForm(new URLSearchParams(`${posted}&version=${versionOf(view)}`)) }).main}`
      .html;
  return { view, pageAfter };
}

const optional = { properties: { a: { type: 'number' }, b: { type: 'string' }, c: { type: 'object' } } };
const DRAFTS: Record<string, [Json, object?]> = {
  'a flat object': [Object.fromEntries(times(300, (n) => [`k${n}`, n]))],
  'a list at the top': [times(150, (n) => ({ n }))],
  'a few values in many lists': [{ lists: times(10, (n) => nested(25, n)) }],
  'items with nothing to type in': [{ rows: times(150, (n) => [{ a: null }, {}, []][n % 3]!) }],
  'HTML bodies': [{ mails: times(110, (n) => ({ html: `<p>Hello ${n}</p>` })) }],
  'mostly locked values': [
    { kept: times(250, (n) => ({ n })), rows: times(100, (n) => ({ n })) },
    { locked: ['/kept'] },
  ],
  'properties that can be filled in': [
    { rows: times(120, (a) => ({ a })) },
    { schema: { properties: { rows: { items: optional } } } },
  ],
};

test.each(Object.keys(DRAFTS))(
  'with %s, every value stays in sight, and every input and button can be reached',
  async (name) => {
    const { view, pageAfter } = await open(...DRAFTS[name]!);
    const form = editableFields(view).map(({ id }) => id);
    const first = pageAfter('step=edit');
    expect(controlsIn(first).size).toBeLessThan(form.length);

    const reached = controlsIn(first);
    const unopened = new Set(editButtonsIn(first));
    for (const id of unopened) {
      const page = pageAfter(`edit-near=${id}`);
      const stillClosed = editButtonsIn(page);
      expect(stillClosed).not.toContain(id);
      expect(all(page, /data-field="(f\d+)"/g)).toEqual(draftFields(view).map((value) => value.id));
      for (const control of controlsIn(page)) reached.add(control);
      for (const other of unopened) if (!stillClosed.includes(other)) unopened.delete(other);
    }
    expect([...reached].toSorted()).toEqual(form.toSorted());
  },
);

test('a large draft gets inputs only when the person edits, or has edited', async () => {
  const { pageAfter } = await open(...DRAFTS['a flat object']!);

  expect(controlsIn(pageAfter('step=preview')).size).toBe(0);
  expect(controlsIn(pageAfter('step=edit'))).toContain('f0');
  expect(controlsIn(pageAfter('step=preview&f250=7'))).toContain('f0');
  expect(controlsIn(pageAfter('step=edit&near=unknown'))).toContain('f0');
  expect(editButtonsIn(pageAfter('step=edit&near=f150'))).toContain('f0');
});

test('a locked value has no Edit button, and the nearest open one takes the focus', async () => {
  const { pageAfter } = await open(...DRAFTS['mostly locked values']!);
  const page = pageAfter('edit-near=f3');

  expect(editButtonsIn(page)).not.toContain('f3');
  expect(all(page, / name="(f\d+)"[^>]* autofocus/g)).toEqual(['f250']);
});

test('a value with nothing to type in takes the focus itself', async () => {
  const { pageAfter } = await open(...DRAFTS['items with nothing to type in']!);

  expect(all(pageAfter('edit-near=f90'), /data-field="(f\d+)"[^>]* autofocus/g)).toEqual(['f90']);
});

test('a small draft has all its inputs at once', async () => {
  const { view, pageAfter } = await open({ rows: times(60, (n) => ({ a: n, b: n })) });

  expect(controlsIn(pageAfter('')).size).toBe(editableFields(view).length);
  expect(editButtonsIn(pageAfter('step=edit'))).toEqual([]);
});
