import { expect, test } from 'vitest';
import { reviewRow } from '../../src/present/waiting.ts';
import { deskChannel, startGate } from '../support/gate.ts';
import { scratchFolder } from '../support/scratch.ts';

test.each([
  ['<div style="display:none">Ends on Friday.</div><p>Hi Sam</p>', 'Ends on Friday.'],
  ['<p>Hi <b>Sam</b></p><p>Spring is here</p>', 'Hi Sam Spring is here'],
])('the row of %s reads as it would in a mailbox', async (html, excerpt) => {
  const people = deskChannel();
  const gate = startGate({ dataDir: scratchFolder(), channels: [people.channel] });
  await gate.open({ subject: 'Sale', html }, 'all', 'desk:a');
  expect(reviewRow(await people.next())).toMatchObject({ title: 'Sale', excerpt });
});
