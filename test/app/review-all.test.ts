import { simpleParser } from 'mailparser';
import { createTransport } from 'nodemailer';
import { expect, test } from 'vitest';
import { fields } from '../../src/gate/content/feedback/fields.ts';
import { readFields } from '../../src/gate/content/feedback/read-fields.ts';
import type { Gate } from '../../src/index.ts';
import { draftFor, startCampaign } from '../gate/campaign/outreach.ts';
import { scratchFolder } from '../support/scratch.ts';

async function all<T>(outcomes: AsyncIterable<T>) {
  const list: T[] = [];
  for await (const outcome of outcomes) list.push(outcome);
  return list;
}

const start = () => startCampaign({ dataDir: scratchFolder() });
const stored = async (gate: Gate) => (await gate.list({ limit: 500 })).items;

test('a result is yielded while others wait, and a rerun in another order opens only what is new', async () => {
  const { gate, people } = start();
  const run = (drafts: string[]) => gate.reviewAll(drafts, 'all', 'desk:sales', { campaign: 'spring' });
  const first = run(['a', 'b', 'b'])[Symbol.asyncIterator]();
  const next = first.next();
  const views = [await people.next(), await people.next(), await people.next()];
  await people.answer(
    views.find(({ content }) => content === 'a')!,
    'ana',
    { verdict: 'reject' },
  );
  expect((await next).value).toMatchObject({ index: 0, result: { outcome: 'rejected' } });
  await first.return?.();

  const second = all(run(['c', 'b', 'a', 'b']));
  for (const view of [...views, await people.next()])
    await people.answer(view, 'ana', { verdict: 'approve' });
  expect((await second).map(({ draft, result }) => `${draft} ${result?.approved}`).toSorted()).toEqual([
    'a false',
    'b true',
    'b true',
    'c true',
  ]);
  expect(await stored(gate)).toHaveLength(4);
});

test('every bad draft is named before anything is sent', async () => {
  const { gate } = start();
  const drafts = [draftFor('Sam'), { to: new Date() }, { body: 'No address' }];
  await expect(all(gate.reviewAll(drafts, 'all', 'desk:sales', { locked: ['/to'] }))).rejects.toThrow(
    /drafts\[1\]: content\/to is a Date.*\ndrafts\[2\]: it has no \/to/,
  );
  await expect(
    all(gate.reviewAll(['a', 'b'], 'all', 'desk:sales', { each: () => ({ key: 'k' }) })),
  ).rejects.toThrow('also the key of drafts[0]');
  await expect(all(gate.reviewAll('draft', 'all', 'desk:sales'))).rejects.toThrow('must be a list');
  expect(await stored(gate)).toEqual([]);
});

test("one draft's error is yielded, and an error that all would meet is thrown", async () => {
  const { gate } = start();
  expect(await all(gate.reviewAll(['a'], 'all', 'nowhere'))).toMatchObject([
    { error: { code: 'channel-unreachable' } },
  ]);
  await expect(all(gate.reviewAll(['a', 'b'], 'all'))).rejects.toThrow('reviewChannel is missing');
  expect(await all(gate.reviewAll(['a'], 'none'))).toMatchObject([{ result: { outcome: 'auto-approved' } }]);
});

test('a signal ends the waits and not the reviews', async () => {
  const { gate, people } = start();
  const stop = new AbortController();
  const outcomes = all(gate.reviewAll(['a'], 'all', 'desk:sales', { signal: stop.signal }));
  await people.next();
  stop.abort(new Error('enough'));
  await expect(outcomes).rejects.toThrow('enough');
  expect(await stored(gate)).toMatchObject([{ status: 'pending' }]);
});

test('an HTML draft with a PDF is reworded and goes through nodemailer with its markup and bytes intact', async () => {
  const { gate, people } = start();
  const html = '<td width="40%">Caf&eacute;s get <b>40%</b>&nbsp;off</td>';
  const pdf = Buffer.from('%PDF-1.7\r\n\xe2\xe3\0', 'latin1');
  const draft = { to: 'sam@client.example', html, attachments: [{ filename: 'offer.pdf', content: pdf }] };
  const outcomes = all(gate.reviewAll([draft], 'all', 'desk:sales'));
  const view = await people.next();
  const { id, value } = fields(view.content, view).find((field) => field.html === 'wording')!;
  const { content } = readFields(view.content, { [id]: value.replace('40', '15') }, view);
  await people.answer(view, 'ana', { verdict: 'approve', content });

  const transport = createTransport({ streamTransport: true, buffer: true });
  const { message } = await transport.sendMail((await outcomes)[0]!.result!.content);
  const mail = await simpleParser(message);
  expect([mail.html, mail.attachments[0]?.content]).toEqual([html.replace('<b>40', '<b>15'), pdf]);
});
