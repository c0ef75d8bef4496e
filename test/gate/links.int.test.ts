import { expect, test } from 'vitest';
import { freePort } from '../support/free-port.ts';
import { deskChannel, startGate } from '../support/gate.ts';
import { scratchFolder } from '../support/scratch.ts';
import { draft, edited, office } from './office.ts';

test('a link is for one person and one version, and a forged one leads nowhere', async () => {
  const { gate, chat } = office({}, { publicUrl: 'http://127.0.0.1/gate/' });
  await gate.open(draft, 'all', 'desk:a', { quorum: 2 });
  const view = await chat.next();
  const [base, token = ''] = (await chat.desk().link(view, chat.person('ana'))).split('/r/');
  expect(base).toBe('http://127.0.0.1/gate');
  expect(await chat.desk().follow(token)).toMatchObject({ person: { id: 'ana' }, current: true });

  const asBo = token.split('.').with(3, Buffer.from(JSON.stringify(chat.person('bo'))).toString('base64url'));
  for (const forged of [asBo.join('.'), token.slice(0, -1), ''])
    expect(await chat.desk().follow(forged)).toBeUndefined();
  await chat.answer(view, 'bo', { content: edited });
  expect(await chat.desk().follow(token)).toMatchObject({ current: false });
});

test('a link that a server or a reviewer repeats never reaches the agent', async () => {
  const { gate, chat, post } = office({}, { publicUrl: 'http://127.0.0.1' });
  const asking = gate.humanGate(draft, 'all', 'kim@client.example', { fallback: 'desk:a' });
  const mail = await post.next();
  await post.desk().bounce(mail, `550 ${await post.desk().link(mail)} is listed`);
  const card = await chat.next();
  await chat.answer(card, 'ana', {
    verdict: 'reject',
    reason: `See ${await chat.desk().link(card, chat.person('ana'))}.`,
  });
  expect((await asking).reason).toBe('See http://127.0.0.1/r/[removed].');
  expect((await gate.get(mail.id)).attempts?.[0]?.cause).toBe('550 http://127.0.0.1/r/[removed] is listed');
});

test('a gate with only its own channel opens its port for the first link, and again when it resumes that review', async () => {
  const port = await freePort();
  const publicUrl = `http://127.0.0.1:${port}`;
  const chat = deskChannel();
  const config = { dataDir: scratchFolder(), port, publicUrl, channels: [chat.channel] };
  const listens = () =>
    fetch(`${publicUrl}/healthz`).then(
      ({ ok }) => ok,
      () => false,
    );
  const resume = async (id) => {
    const gate = startGate(config);
    gate.wait(id).catch(() => {});
    await gate.open('Another.', 'all', 'desk:a');
    await chat.next();
    return gate;
  };

  const first = startGate(config);
  const { id } = await first.open(draft, 'all', 'desk:a');
  const view = await chat.next();
  await first.close();
  const second = await resume(id);
  expect(await listens()).toBe(false);

  const link = await chat.desk().link(view, chat.person('ana'));
  expect(link).toContain(`${publicUrl}/r/`);
  expect(await listens()).toBe(true);
  await second.close();
  expect(await listens()).toBe(false);

  await resume(id);
  await expect.poll(listens).toBe(true);
});
