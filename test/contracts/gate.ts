import { expect, test } from 'vitest';
import { apply, DeliveryFault, type Channel, type Gate, type GateConfig } from '../../src/index.ts';
import type { deskChannel } from '../support/gate.ts';

type StartGate = (options?: {
  config?: GateConfig;
  channel?: Partial<Channel>;
}) => Promise<{ gate: Gate; people: ReturnType<typeof deskChannel> }>;

const draft = { to: 'sam@example.com', subject: 'Pricing 🎉', body: 'We can offer 40% off.' };

/** What every `Gate` promises, whichever store is behind it and whether or not it is a client of a service. */
export function gateContract(start: StartGate) {
  test("a reviewer's edit comes back as feedback that apply turns into the text to send", async () => {
    const { gate, people } = await start();
    const asking = gate.humanGate(draft, 'external', 'desk:sales');
    const edited = { ...draft, body: 'We can offer 15% off.' };
    await people.answer(await people.next(), 'ana', { verdict: 'approve', content: edited });

    const result = await asking;
    expect(result).toMatchObject({ approved: true, outcome: 'approved', content: edited, comments: [] });
    expect(result.feedback?.edits).toEqual([{ op: 'splice', path: '/body', at: 13, was: '40', now: '15' }]);
    expect(apply(draft, result.feedback)).toEqual(edited);
    expect(result.reviewers).toEqual([
      { id: 'ana', name: 'ana', channel: 'desk', verdict: 'approved', at: expect.stringMatching(/Z$/) },
    ]);
    await expect
      .poll(() => people.updated.at(-1))
      .toMatchObject({ open: false, statusText: 'Approved with edits by ana.' });
  });

  test('no, nobody answered and could not ask are three different results', async () => {
    const { gate, people } = await start();
    const refused = gate.humanGate(draft, 'all', 'desk:sales');
    await people.answer(await people.next(), 'ana', { verdict: 'reject', reason: 'wrong price' });
    expect(await refused).toMatchObject({ approved: false, outcome: 'rejected', reason: 'wrong price' });
    expect(await refused).not.toHaveProperty('feedback');

    await expect(gate.humanGate(draft, 'all', 'desk:sales', { timeout: '3s' })).rejects.toMatchObject({
      code: 'reviewer-timeout',
    });
    await expect(gate.humanGate(draft, 'all', 'no such place', { fallback: '#sales' })).rejects.toMatchObject(
      {
        code: 'channel-unreachable',
        attempts: [
          { channel: 'no such place', cause: expect.stringContaining('not a channel') },
          { channel: '#sales', cause: expect.stringContaining('SLACK_BOT_TOKEN') },
        ],
      },
    );
  });

  test('a permanent fault goes to the fallback at once, and a passing one is retried', async () => {
    let faults = 2;
    const { gate, people } = await start({
      channel: {
        async present({ address }) {
          if (address === 'desk:gone') throw new DeliveryFault('Invite the bot.', { permanent: true });
          if (faults-- > 0) throw new Error('connection reset');
        },
      },
    });
    const { id } = await gate.open(draft, 'all', 'desk:gone', { fallback: ['desk:backup'] });
    expect((await people.next()).address).toBe('desk:backup');
    expect(await gate.get(id!)).toMatchObject({
      status: 'pending',
      attempts: [{ channel: 'desk:gone', cause: 'Invite the bot.' }],
    });
  });

  test('level none stores nothing, and an unknown level is an error', async () => {
    const { gate } = await start();
    expect(await gate.humanGate(draft, 'none')).toEqual({
      approved: true,
      outcome: 'auto-approved',
      content: draft,
      comments: [],
      reviewers: [],
    });
    expect(await gate.open(draft, 'none')).toMatchObject({ id: null, status: 'auto-approved' });
    await expect(gate.humanGate(draft, 'None' as never)).rejects.toMatchObject({ code: 'invalid-request' });
    expect((await gate.list()).items).toEqual([]);
  });

  test('level external passes only what is known to stay inside, and records it', async () => {
    const { gate } = await start({ config: { internalDomains: 'example.com' } });
    const inside = await gate.humanGate(draft, 'external');
    expect(inside).toMatchObject({ approved: true, outcome: 'internal' });
    expect(await gate.get(inside.reviewId!)).toMatchObject({ status: 'internal' });
    expect(await gate.open({ ...draft, BCC: 'x@other.example' }, 'external', 'desk:a')).toMatchObject({
      status: 'pending',
    });
    expect(await gate.open(draft, 'all', 'desk:a')).toMatchObject({ status: 'pending' });
  });

  test('ten concurrent calls with one key make one review, and a changed recipient is a conflict', async () => {
    const { gate, people } = await start();
    const opened = await Promise.all(
      Array.from({ length: 10 }, () => gate.open(draft, 'all', 'desk:a', { key: 'k' })),
    );
    expect(new Set(opened.map(({ id }) => id)).size).toBe(1);
    await people.answer(await people.next(), 'ana', { verdict: 'approve' });

    expect(await gate.humanGate(draft, 'all', ' desk:a ', { key: 'k', timeout: '1h' })).toMatchObject({
      approved: true,
    });
    await expect(
      gate.open({ ...draft, to: 'x@example.com' }, 'all', 'desk:a', { key: 'k' }),
    ).rejects.toMatchObject({ code: 'key-conflict' });
    await expect(gate.open(draft, 'all', 'desk:a', { key: 'k', quorum: 2 })).rejects.toMatchObject({
      code: 'key-conflict',
    });
    expect(people.presented).toHaveLength(1);
  });

  test('a review that was never delivered frees its key', async () => {
    const { gate } = await start();
    await expect(gate.humanGate(draft, 'all', '#nowhere', { key: 'k' })).rejects.toMatchObject({
      code: 'channel-unreachable',
    });
    expect(await gate.open(draft, 'all', 'desk:a', { key: 'k' })).toMatchObject({ status: 'pending' });
  });

  test('a signal ends the wait and not the review', async () => {
    const { gate, people } = await start();
    const controller = new AbortController();
    const asking = gate.humanGate(draft, 'all', 'desk:a', { signal: controller.signal, timeout: 0 });
    const view = await people.next();
    controller.abort();
    await expect(asking).rejects.toMatchObject({ name: 'AbortError' });
    expect(await gate.get(view.id)).toMatchObject({ status: 'pending', deadline: null });

    await people.answer(view, 'ana', { verdict: 'approve' });
    expect(await gate.wait(view.id)).toMatchObject({ approved: true, content: draft });
  });

  test('a withdrawn review is closed and takes no approval', async () => {
    const { gate, people } = await start();
    const asking = gate.humanGate(draft, 'all', 'desk:a');
    const view = await people.next();
    expect(await gate.withdraw(view.id)).toMatchObject({ status: 'withdrawn' });
    expect(await asking).toMatchObject({ approved: false, outcome: 'withdrawn' });
    expect((await people.answer(view, 'ana', { verdict: 'approve' })).refusal?.code).toBe('ended');
    await expect.poll(() => people.updated.at(-1)?.status).toBe('withdrawn');
  });

  test('an approval is claimed once, and only for the approved final content', async () => {
    const { gate, people } = await start();
    const { id } = await gate.open(draft, 'all', 'desk:a');
    const edited = { ...draft, subject: 'Prices' };
    await expect(gate.claim(id!, draft)).rejects.toMatchObject({ code: 'not-approved' });
    await people.answer(await people.next(), 'ana', { verdict: 'approve', content: edited });

    await expect(gate.claim(id!, draft)).rejects.toMatchObject({ code: 'not-approved' });
    const claims = await Promise.allSettled(Array.from({ length: 5 }, () => gate.claim(id!, edited)));
    expect(
      claims
        .map((claim) => (claim.status === 'fulfilled' ? 'sent' : claim.reason.code))
        .toSorted((a, b) => a.localeCompare(b)),
    ).toEqual([...Array(4).fill('already-claimed'), 'sent']);
  });

  test("an attachment's bytes come back whole, cannot be edited, and are bound by the claim", async () => {
    const { gate, people } = await start();
    const bytes = Buffer.from([0, 255, 13, 10, 128]);
    const mail = { ...draft, attachments: [{ filename: 'offer.pdf', content: bytes }] };
    const asking = gate.humanGate(mail, 'all', 'desk:a');
    const view = await people.next();
    const shown = view.content as any;
    expect(await people.desk().attachment(view.id, view.attachments[0]!.bytes!.sha256)).toEqual(bytes);
    expect((await people.answer(view, 'ana', { content: { ...shown, attachments: [] } })).refusal?.code).toBe(
      'locked',
    );
    await people.answer(view, 'ana', { verdict: 'approve', content: { ...shown, subject: 'Offer' } });

    const { content } = await asking;
    expect(content).toEqual({ ...mail, subject: 'Offer' });
    expect((await gate.wait(view.id)).content).toEqual(content);
    const swapped = { ...content, attachments: [{ filename: 'offer.pdf', content: Buffer.from('other') }] };
    await expect(gate.claim(view.id, swapped)).rejects.toMatchObject({ code: 'not-approved' });
    expect(await gate.claim(view.id, content)).toHaveProperty('claimedAt');
  });

  test('a revision supersedes a pending round and inherits its rules', async () => {
    const { gate, people } = await start();
    const first = await gate.open(draft, 'all', 'desk:a', { approvers: ['ana'], locked: ['/to'] });
    await people.next();
    await expect(gate.open(draft, 'all', 'desk:b', { revises: first.id! })).rejects.toMatchObject({
      code: 'invalid-request',
    });
    await expect(gate.open(draft, 'none', undefined, { revises: first.id! })).rejects.toMatchObject({
      code: 'invalid-request',
    });

    expect(
      await gate.open({ ...draft, body: 'New.' }, 'all', undefined, { revises: first.id! }),
    ).toMatchObject({ round: 2 });
    expect(await gate.wait(first.id!)).toMatchObject({ approved: false, outcome: 'superseded' });
    const view = await people.next();
    expect(view).toMatchObject({ locked: ['/to'], lastRound: { content: draft, receipt: 'receipt-1' } });
    expect((await people.answer(view, 'bo', { verdict: 'approve' })).refusal?.code).toBe('not-eligible');
    await expect(gate.open(draft, 'all', undefined, { revises: first.id! })).rejects.toThrow(
      'revised already',
    );
  });

  test('list pages newest first, by status and by campaign', async () => {
    const { gate } = await start();
    const ids: string[] = [];
    for (let n = 0; n < 5; n++)
      ids.unshift((await gate.open(`Draft ${n}`, 'all', 'desk:a', { campaign: n % 2 ? 'odd' : 'even' })).id!);
    await gate.withdraw(ids[0]!);
    const idsOf = ({ items }: { items: { id: string | null }[] }) => items.map(({ id }) => id);

    const first = await gate.list({ limit: 3 });
    const second = await gate.list({ limit: 3, cursor: first.next });
    expect([...idsOf(first), ...idsOf(second), second.next]).toEqual([...ids, null]);
    expect(idsOf(await gate.list({ status: 'withdrawn' }))).toEqual([ids[0]]);
    expect(idsOf(await gate.list({ status: 'pending', campaign: 'even' }))).toEqual([ids[2], ids[4]]);
  });

  test('bad input is refused by name, and nothing is stored', async () => {
    const { gate } = await start();
    const cases: [Parameters<Gate['open']>, string][] = [
      [[' \n', 'all', 'desk:a'], 'empty'],
      [[{ when: new Date() }, 'all', 'desk:a'], 'content/when is a Date'],
      [['x'.repeat(300_000), 'all', 'desk:a'], '256 KB'],
      [[draft, 'all'], 'reviewChannel'],
      [[draft, 'all', 'desk:a', { approvers: [] }], 'options.approvers'],
      [[draft, 'all', 'desk:a', { timeout: '30' }], 'options.timeout'],
      [[draft, 'all', 'desk:a', { locked: ['/cc'] }], '/cc'],
      [[draft, 'all', 'desk:a', { aprovers: ['ana'] } as never], 'aprovers'],
      [[draft, 'all', 'desk:a', { approvers: ['ana', 'bo'], quorum: 2, requestedBy: 'bo' }], 'quorum of 2'],
    ];
    for (const [request, named] of cases) {
      await expect(gate.open(...request)).rejects.toMatchObject({
        code: 'invalid-request',
        message: expect.stringContaining(named),
      });
    }
    for (const id of ['nope', '../x', ''])
      await expect(gate.get(id)).rejects.toMatchObject({ code: 'review-not-found' });
    expect((await gate.list()).items).toEqual([]);
  });
}
