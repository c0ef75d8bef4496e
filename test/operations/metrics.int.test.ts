import { expect, test } from 'vitest';
import { startApi } from '../api/described-api.ts';
import { onBothStores } from '../support/gate.ts';
import { scratchFolder } from '../support/scratch.ts';
import { API_KEY, startService } from '../support/service.ts';
import { damage, GARBLED } from './damage.ts';
import { startHistory } from './history.ts';

test('metrics count outcomes, faults, decisions and deadline lag, and outlive a restart', async () => {
  const dataDir = scratchFolder();
  const { open, call, people, runtime } = await startApi({ dataDir });
  await open();
  await people.answer(await people.next(), 'ana', { verdict: 'approve' });
  await open({ reviewChannel: 'no such "place"', fallback: 'desk:a' });
  await people.next();
  const { status } = (await call(`/${(await open({ timeout: '300ms' })).body.id}?wait=60`)).body;
  await runtime.close();

  const { url } = await startService({ dataDir });
  const lines = (await (await fetch(`${url}/metrics`)).text()).trimEnd().split('\n');
  const expected = [
    'store_writable 1',
    'reviews_pending 1',
    'reviews_opened_total 3',
    'reviews_ended_total{status="approved"} 1',
    'reviews_ended_total{status="rejected"} 0',
    `reviews_ended_total{status="${status}"} 1`,
    'delivery_faults_total{channel="none"} 1',
    'decision_seconds_bucket{le="300"} 1',
    'decision_seconds_count 1',
    'deadline_lag_seconds_count 1',
  ];
  expect(lines).toEqual(expect.arrayContaining(expected.map((line) => `human_gate_${line}`)));
  for (const line of lines)
    expect(line).toMatch(/^(# (HELP|TYPE) \w+ .+|\w+(\{\w+="[\w.+-]+"(,\w+="\w+")*\})? [\d.]+)$/);
});

test('a token keeps the metrics private', async () => {
  const { url } = await startService({ metricsToken: 'scraper' });
  const statusWith = async (token: string) =>
    (await fetch(`${url}/metrics`, { headers: { Authorization: `Bearer ${token}` } })).status;
  expect([await statusWith(API_KEY), await statusWith('scraper')]).toEqual([401, 200]);
});

onBothStores((freshStore) => {
  const scrape = async (url: string) => (await fetch(`${url}/metrics`)).text();

  test.each([GARBLED, Buffer.from('null')])(
    'damaged counters are logged once and start again from zero: %#',
    async (bytes) => {
      const { config } = freshStore();
      const { url, review, logs } = await startHistory(config);
      await review();
      await scrape(url);
      await damage(config, 'record', 'metrics', bytes);

      expect(await scrape(url)).toMatch(
        /^human_gate_reviews_pending 1$[^]*^human_gate_reviews_opened_total 0$/m,
      );
      await review();
      expect(await scrape(url)).toMatch(/^human_gate_reviews_opened_total 1$/m);
      expect(logs.filter(({ record }) => record === 'metrics')).toHaveLength(1);
    },
  );

  test('the metrics are served while the oldest pending review is damaged', async () => {
    const { config } = freshStore();
    const { url, review } = await startHistory(config);
    const oldest = await review();
    await review();
    await damage(config, 'state', oldest, GARBLED);
    expect(await scrape(url)).toMatch(/^human_gate_oldest_pending_seconds (?!0$)[\d.]+$/m);
  });
});
