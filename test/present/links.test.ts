import { expect, test } from 'vitest';
import { linkNote } from '../../src/present/links.ts';
import { reviewAsText } from '../../src/present/index.ts';
import { deskChannel, startGate } from '../support/gate.ts';
import { scratchFolder } from '../support/scratch.ts';

const links = [{ label: 'Ticket 42', url: 'https://help.example/42' }];

function start(outside = false) {
  const people = deskChannel({ isOutside: () => outside });
  return { people, gate: startGate({ dataDir: scratchFolder(), channels: [people.channel] }) };
}

test.each([
  ['https://bank.example:pass@other.example/a', 'other.example', 'https://other.example/a'],
  ['https://other.example\\@bank.example', 'other.example', 'https://other.example/@bank.example'],
  ['HTTP://bаnk.example:8080', 'xn--bnk-6cd.example:8080', 'http://xn--bnk-6cd.example:8080/'],
])('%s is shown with the host that it opens', (given, host, url) => {
  expect(linkNote({ label: 'bank.example', url: given })).toMatchObject({ details: [host], url, text: url });
});

test.each(['javascript:alert(1)', 'data:text/html,x', '//help.example', 'https://', 'mailto:a@b.example'])(
  '%s is refused as a link',
  async (url) => {
    await expect(start().gate.open('Hi', 'all', 'desk:a', { links: [{ label: 'a', url }] })).rejects.toThrow(
      'options.links.0.url must be a full http or https address.',
    );
  },
);

test('colleagues see the links in every round', async () => {
  const { gate, people } = start();
  const { id } = await gate.open('Hi', 'all', 'desk:a', { links });
  await people.next();
  await gate.open('Hello', 'all', undefined, { revises: id });
  expect(reviewAsText(await people.next())).toContain(
    '* Ticket 42 · help.example\n| https://help.example/42',
  );
});

test('an outsider gets no links', async () => {
  const { gate, people } = start(true);
  await gate.open('Hi', 'all', 'desk:a', { links });
  expect(JSON.stringify(await people.next())).not.toContain('help.example');
});
