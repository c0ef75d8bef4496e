import { request } from 'node:http';
import { expect, onTestFinished, test, vi } from 'vitest';
import { addReviewer as addToRecords, replaceSecret, revokeReviewer } from '../../src/web/inbox/reviewers.ts';
import { onBothStores, startGate } from '../support/gate.ts';
import { addReviewer, openPage, signIn } from '../support/inbox.ts';
import { scratchFolder } from '../support/scratch.ts';
import { API_KEY, startService } from '../support/service.ts';
import { DRAFT, startSite } from './setup.ts';

const post = (url: string, fields: Record<string, string>) =>
  fetch(url, { method: 'POST', body: new URLSearchParams(fields), redirect: 'manual' });

onBothStores((freshStore) => {
  test('a sign-in link outlives a scanner and a double click, and then works no more', async () => {
    const { config } = await startSite(freshStore().config);
    const { link } = await addReviewer(config, 'Ana');
    for (const method of ['HEAD', 'GET', 'GET']) {
      const { status, headers } = await fetch(link, { method });
      expect([status, headers.get('set-cookie')]).toEqual([200, null]);
    }
    const clicks = await Promise.all([post(link, { nonce: 'one' }), post(link, { nonce: 'one' })]);
    expect(clicks.map(({ status }) => status)).toEqual([303, 303]);
    expect(clicks[0].headers.get('set-cookie')).toMatch(/; Path=\/inbox; HttpOnly; SameSite=Lax$/);
    expect((await post(link, { nonce: 'two' })).status).toBe(401);
    expect((await openPage(link)).text).toContain('has been used');
  });

  test('a quorum counts named people once each, and names only those who approved', async () => {
    const { reviewer, askInbox, gate } = await startSite(freshStore().config);
    const [ana, ben, cy] = [
      await reviewer('Ana'),
      await reviewer('Ben', 'ben@example.com'),
      await reviewer('Cy'),
    ];
    const id = await askInbox(DRAFT, { approvers: ['ana', 'Ben@Example.com'], quorum: 2 });
    await expect
      .poll(async () => (await cy.get('')).text)
      .toMatch(/Nothing waits for you[^]*Waiting for others[^]*Pricing/);
    expect((await cy.decide(id, { choice: 'approve' })).status).toBe(403);
    expect((await ana.decide(id, { choice: 'approve' })).text).toContain('Your approval is recorded.');
    expect((await ana.decide(id, { choice: 'approve' })).text).toContain('already approved');
    expect((await ben.get(`/reviews/${id}`)).text).toMatch(
      /1 of 2 approvals\s*Ana approved\s*Waiting for Ben/,
    );
    await ben.decide(id, { choice: 'approve' });
    expect((await gate.wait(id)).reviewers).toMatchObject([
      { name: 'Ana', channel: 'inbox' },
      { name: 'Ben' },
    ]);
  });
});

test('the store holds no secret, link or session that would sign anyone in', async () => {
  const { config, service } = await startSite();
  const { link, secret } = await addReviewer(config, 'Ana');
  const { cookie } = await signIn(link);
  const stored = JSON.stringify(await service.desk.records.list('inbox:'));
  expect(stored).toContain('Ana');
  for (const token of [link, secret, cookie]) expect(stored).not.toContain(token.slice(-20));
});

test('revoking, a new secret and signing out each end a session for good', async () => {
  const { reviewer, askInbox, config, service, url, statusOf } = await startSite();
  const [ana, ben, cy] = [await reviewer('Ana'), await reviewer('Ben'), await reviewer('Cy')];
  const { link } = await addReviewer(config, 'Ana');
  const id = await askInbox();
  const opened = await ana.get(`/reviews/${id}`);

  await revokeReviewer(service.desk.records, 'ANA');
  await addToRecords(service.desk.records, 'Ana');
  expect(await opened.send({ choice: 'approve', reason: 'Typed words' })).toMatchObject({
    status: 401,
    text: expect.stringContaining('Typed words'),
  });
  await expect(signIn(link)).rejects.toThrow('401');
  expect((await post(`${url}/inbox/sign-in`, { secret: ana.secret })).status).toBe(401);

  const { secret } = await replaceSecret(service.desk.records, 'Ben');
  const back = await post(`${url}/inbox/sign-in`, { secret: ` ${secret}\n`, review: id });
  expect(back.headers.get('location')).toBe(`/inbox/reviews/${id}`);

  const csrf = (await cy.get('')).all('input').find(({ attribs }) => attribs.name === 'csrf')!.attribs.value!;
  await fetch(`${url}/inbox/sign-out`, {
    method: 'POST',
    headers: { cookie: cy.cookie },
    body: new URLSearchParams({ csrf }),
  });
  for (const one of [ana, ben, cy]) expect((await one.get('')).status).toBe(401);
  expect(await statusOf(id)).toBe('pending');
});

test('a sign-in link lapses after a week, and a session after thirty days', async () => {
  const { reviewer, config } = await startSite();
  const ana = await reviewer('Ana');
  const { link } = await addReviewer(config, 'Ben');
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 8 * 86_400_000 });
  onTestFinished(() => void vi.useRealTimers());
  await expect(signIn(link)).rejects.toThrow('401');
  expect((await ana.get('')).status).toBe(200);
  vi.setSystemTime(Date.now() + 23 * 86_400_000);
  expect((await ana.get('')).status).toBe(401);
});

test('a form without its token, from another origin or under another host name changes nothing', async () => {
  const { reviewer, askInbox, statusOf, url } = await startSite();
  const [ana, ben] = [await reviewer('Ana'), await reviewer('Ben')];
  const id = await askInbox();
  const page = await ana.get(`/reviews/${id}`);
  const refused = [
    await page.send({ choice: 'approve', inputs: { csrf: '' } }),
    await page.send({ choice: 'approve' }, { cookie: ben.cookie }),
    await page.send({ choice: 'approve' }, { Origin: 'http://127.0.0.1:1' }),
    await page.send({ choice: 'approve' }, { 'Sec-Fetch-Site': 'same-site' }),
  ];
  expect(refused.map(({ status }) => status)).toEqual([403, 403, 403, 403]);
  expect(await statusOf(id)).toBe('pending');

  const statusUnder = (host: string) =>
    new Promise((resolve) =>
      request(`${url}/inbox`, { headers: { host, cookie: ana.cookie } }, (response) =>
        resolve(response.resume().statusCode),
      ).end(),
    );
  expect([await statusUnder('other.example'), await statusUnder('localhost:7400')]).toEqual([403, 200]);
});

test('behind https the cookie is secure and stays under the public path', async () => {
  const { url, runtime } = await startService({ publicUrl: 'https://gate.example/tools/gate' });
  const { secret } = await addToRecords(runtime.desk.records, 'Ana');
  const { headers } = await post(`${url}/inbox/sign-in`, { secret });
  expect(headers.get('set-cookie')).toMatch(/Path=\/tools\/gate\/inbox; HttpOnly; Secure/);
  expect(headers.get('location')).toBe('/tools/gate/inbox');
});

test('an agent’s key opens nothing here', async () => {
  const { url, runtime, client } = await startService();
  await addToRecords(runtime.desk.records, 'Ana');
  const { id } = await client().open(DRAFT, 'all', 'inbox');
  const headers = {
    Authorization: `Bearer ${API_KEY}`,
    cookie: `human-gate-${await runtime.desk.storeId()}=${API_KEY}`,
  };
  for (const path of [
    '',
    '/waiting',
    '/history',
    `/reviews/${id}`,
    `/reviews/${id}/attachments/0`,
    `/terminal/${id}`,
  ]) {
    const response = await fetch(`${url}/inbox${path}`, { headers });
    expect([401, 403]).toContain(response.status);
    expect(await response.text()).not.toContain('Pricing');
  }
  expect((await post(`${url}/inbox/sign-in`, { secret: API_KEY })).status).toBe(401);
});

test('a review that went to another channel cannot be read or decided here', async () => {
  const { reviewer, ask } = await startSite();
  const ana = await reviewer('Ana');
  const { id } = await ask();
  expect((await ana.get(`/reviews/${id}`)).status).toBe(404);
  expect((await ana.get('/history')).text).toContain('No reviews yet');
});

test('a stale answer keeps the edits that still fit, shows the others, and drops the choice', async () => {
  const { reviewer, askInbox, statusOf } = await startSite();
  const [ana, ben] = [await reviewer('Ana'), await reviewer('Ben')];
  const id = await askInbox(DRAFT, { quorum: 2 });
  const page = await ana.get(`/reviews/${id}`);
  await ben.decide(id, { choice: 'approve', edits: { to: 'ben@example.com', body: 'Ben’s body' } });

  const stale = await page.send({
    choice: 'approve',
    edits: { subject: 'Ana’s subject', body: 'Ana’s body' },
  });
  expect([stale.status, await statusOf(id)]).toEqual([409, 'pending']);
  expect(stale.text).toMatch(/The text has changed[^]*What you typed[^]*Ana’s body[^]*Draft[^]*Ben’s body/);
  const inputs = stale.all('input').map(({ attribs }) => attribs);
  expect(inputs.filter(({ name }) => /^f\d/.test(name ?? '')).map(({ value }) => value)).toEqual([
    'ben@example.com',
    'Ana’s subject',
  ]);
  expect(inputs.filter((input) => input.name === 'choice' && 'checked' in input)).toEqual([]);
});

test('the history finds reviews by words and outcome, past its first page, each with its timeline', async () => {
  const { reviewer, askInbox } = await startSite();
  const ana = await reviewer('Ana');
  const old = await askInbox('A refund for Zoë at the café', { campaign: 'spring' });
  await ana.decide(old, { choice: 'reject', reason: 'Wrong order' });
  for (let number = 0; number < 52; number++) await askInbox(`Draft ${number}`);

  for (const query of ['q=CAFE+zoe', 'q=wrong+order', 'q=spring', 'q=ana', `q=${old}`, 'status=rejected']) {
    expect((await ana.get(`/history?${query}`)).html.match(/(?<=\/reviews\/)\w+/g)).toEqual([old]);
  }
  expect((await ana.get('/history?q=refund&status=approved')).text).toContain('No review matches');
  expect((await ana.get('/history')).text).toContain('Older reviews');
  expect((await ana.get('')).text).toMatch(/Waiting for you 52[^]*Draft 0[^]*And 2 drafts more/);
  expect((await ana.get('?all')).text).toContain('Draft 51');
  expect((await ana.get(`/reviews/${old}`)).text).toMatch(/Timeline\s*Opened[^]*Ana rejected: Wrong order/);
});

test('an inbox with no reviewer is no fallback, and the agent is told how to add one', async () => {
  const gate = startGate({ dataDir: scratchFolder(), deliveryWindow: 1 });
  await expect(gate.humanGate(DRAFT, 'all', '#sales', { fallback: 'inbox' })).rejects.toMatchObject({
    code: 'channel-unreachable',
    message: expect.stringContaining('human-gate reviewer add NAME'),
  });
});

test('a reviewer who is added after the review was opened can answer it', async () => {
  const { reviewer, askInbox, gate } = await startSite();
  const id = await askInbox();
  const ana = await reviewer('Ana');
  await ana.decide(await ana.next(), { choice: 'approve' });
  expect((await gate.wait(id)).approved).toBe(true);
});

test('a quorum that the reviewers cannot meet fails at once', async () => {
  const { reviewer, gate } = await startSite();
  await Promise.all([reviewer('Ana'), reviewer('Ben')]);
  await expect(gate.humanGate(DRAFT, 'all', 'inbox', { quorum: 2, requestedBy: 'ben' })).rejects.toThrow(
    'The quorum is 2',
  );
});

test('a reviewer needs a name and an address that nobody else has', async () => {
  const { records } = (await startSite()).service.desk;
  await addToRecords(records, ' Zoë  Silva ', 'Zoe <ZOE@example.com>');
  for (const [name, email, why] of [
    ['zoe\u0308 silva', undefined, 'a reviewer already'],
    ['Other', 'zoe@example.com', 'with that address'],
    ['zoe@example.com', undefined, 'with that address'],
    ['ben@example.com', 'cy@example.com', 'cannot have another'],
    ['Ben', 'nowhere', 'one address'],
    ...['', 'inbox', 'U024BE7LH', '#ben', 'Be\u202en', 'a\nb', 'x'.repeat(81)].map((bad) => [
      bad,
      undefined,
      'name is',
    ]),
  ]) {
    await expect(addToRecords(records, name!, email)).rejects.toThrow(why);
  }
});

test('an approver of a later stage, and one who has signed off, are told where they stand', async () => {
  const { askInbox, reviewer } = await startSite();
  const [ana, ben, cy] = [await reviewer('Ana'), await reviewer('Ben'), await reviewer('Cy')];
  const id = await askInbox('Offer', {
    approvers: ['Ana'],
    stages: [{ channel: 'inbox', approvers: ['Ben'] }],
  });
  const told = async (who: typeof ana) => (await who.get(`/reviews/${id}`)).text;
  expect(await told(ben)).toContain('You are an approver for sign-off 2 of 2');
  await ana.decide(id, { choice: 'approve' });
  await expect.poll(() => told(ana)).toContain('You have signed off.');
  expect(await told(cy)).toContain('You are not one of the approvers');
});
