import { readFileSync } from 'node:fs';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { deskChannel } from '../../support/gate.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { startService } from '../../support/service.ts';
import { BLOCKER, fileUnderReview, OFFER, rules } from './folder.ts';

const channel = 'desk:reviews';

afterEach(() => void vi.unstubAllEnvs());

async function serviceWithDesk() {
  const desk = deskChannel();
  const service = await startService({ dataDir: scratchFolder(), channels: [desk.channel] });
  for (const [name, value] of Object.entries(service.env)) vi.stubEnv(name, value);
  return { desk, gate: service.client(), offer: fileUnderReview() };
}

test('status, collect, apply and close work the same, and no sidecar or waiver has a say', async () => {
  const { desk, offer } = await serviceWithDesk();
  await offer.open({ channel });
  const first = await desk.next();
  offer.type('ana', '## APPROVE');
  expect([await offer.status(), await offer.collect()]).toMatchObject([
    { ending: 'waiting' },
    { ending: 'waiting' },
  ]);

  await desk.answer(first, 'ana', {
    content: OFFER.replace('earliest', 'own'),
    comments: [{ severity: 'blocker', text: 'No source.', anchor: { path: '', quote: 'doubles their' } }],
  });
  expect([await offer.status(), await offer.open()]).toMatchObject([
    { ending: 'feedbackWaits' },
    { ending: 'feedbackWaits' },
  ]);
  expect(await offer.collect()).toMatchObject({
    round: {
      batch: {
        reviewer: 'ana',
        items: [
          { severity: 'BLOCKER', block: 'b2', feedback: 'No source.' },
          { block: 'b3', before: 'earliest', after: 'own' },
        ],
      },
    },
  });
  expect(rules((await offer.close({ waive: 'In a hurry.' })).refusals)).toEqual(['G2']);
  await offer.apply();
  expect(readFileSync(offer.file, 'utf8')).toContain('your own convenience');

  expect(await offer.open()).toMatchObject({ round: 2, channel });
  await expect(offer.open({ channel: 'desk:easier' })).rejects.toThrow(/its rounds stay there/);
  expect(rules((await offer.close({ waive: 'In a hurry.' })).refusals)).toEqual(['G2', 'G4']);
  await desk.answer(await desk.next(), 'ana', { verdict: 'approve' });
  await offer.collect();
  expect(await offer.close({ strict: true })).toMatchObject({ ending: 'passed' });
});

test("a sidecar's objection goes along, and only a reason lets the file be approved over it", async () => {
  const { desk, offer } = await serviceWithDesk();
  await offer.answer('ana', BLOCKER);
  await offer.open({ channel });
  const view = await desk.next();
  expect(await desk.answer(view, 'ben', { verdict: 'approve' })).toMatchObject({
    refusal: { code: 'reason-needed' },
  });
  await desk.answer(view, 'ben', { verdict: 'approve', reason: 'The source is on file.' });
  expect(await offer.collect()).toMatchObject({ round: { batch: { round: 2 }, objections: [] } });
});

test('opening twice asks once, and a rejected text is not sent again', async () => {
  const { desk, offer } = await serviceWithDesk();
  expect(await offer.open({ channel })).toEqual(await offer.open({ channel }));
  await desk.answer(await desk.next(), 'ana', { verdict: 'reject', reason: 'Wrong audience.' });
  await offer.collect();
  expect(await offer.open()).toMatchObject({
    ending: 'refused',
    message: expect.stringContaining('Wrong audience.'),
  });
  expect(desk.presented).toHaveLength(1);
});

test('reset takes the round back', async () => {
  const { gate, offer } = await serviceWithDesk();
  await offer.open({ channel });
  await offer.reset();
  expect((await gate.list()).items).toMatchObject([{ status: 'withdrawn' }]);
});

test('silence is neither a refusal nor a pass', async () => {
  const { desk, offer } = await serviceWithDesk();
  await offer.open({ channel, timeout: 3_600_000 });
  await desk.next();
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 3_600_000, shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  await expect(offer.status()).rejects.toMatchObject({ code: 'reviewer-timeout' });
  await expect(offer.close()).rejects.toMatchObject({ code: 'reviewer-timeout' });
});

test('a channel that cannot be reached is an error, and does not bind the review', async () => {
  vi.stubEnv('HUMAN_GATE_DATA_DIR', scratchFolder());
  const offer = fileUnderReview();
  await expect(offer.open({ channel: 'nowhere' })).rejects.toMatchObject({ code: 'channel-unreachable' });
  expect(await offer.open()).toMatchObject({ page: expect.stringMatching(/offer\.review\.html$/) });
});
