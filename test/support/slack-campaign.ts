import { expect, onTestFinished } from 'vitest';
import type { Content, GateConfig, ReviewOptions } from '../../src/index.ts';
import type { SandboxOptions } from '../../src/sandbox/index.ts';
import { waitUntilDelivered } from './delivered.ts';
import { deskChannel } from './gate.ts';
import { startSlackGate } from './slack.ts';

type Started = Awaited<ReturnType<typeof startSlackGate>>;
type Person = Started['ana'];
export type Modal = Awaited<ReturnType<Person['openModal']>>;

export const letter = (number: number) => ({
  to: `buyer${number}@client.example`,
  subject: `Spring pricing for Firm${number}`,
  body: `Hi Buyer${number},\n\nWe can offer 40% off the first year. Would Thursday suit for a short call?\n\nBest, Ada`,
});
export const letters = (count: number) => Array.from({ length: count }, (_none, index) => letter(index));

/** Lets time pass at once for the gate and for the sandbox's rate limits alike, which share this process's clocks. */
function movableClocks() {
  const [wall, steady] = [Date.now, performance.now];
  let ahead = 0;
  let frozen: number | undefined;
  Date.now = () => (frozen ?? wall()) + ahead;
  performance.now = () => steady.call(performance) + ahead;
  onTestFinished(() => {
    Date.now = wall;
    performance.now = steady;
  });
  return {
    pass: (milliseconds: number) => void (ahead += milliseconds),
    freeze() {
      frozen = wall();
      return () => void (frozen = undefined);
    },
  };
}

export async function startCampaignGate(config: GateConfig = {}, options: SandboxOptions = {}) {
  const { pass, freeze } = movableClocks();
  const { channel: onlooker, desk } = deskChannel(config.channels && { name: 'onlooker' });
  // Over HTTP, because a socket takes a jump of the clock for a missed ping.
  const started = await startSlackGate(
    {
      doublePress: '1s',
      ...config,
      channels: [...(config.channels ?? []), onlooker],
    },
    { mode: 'http', ...options },
  );
  const { gate, slack } = started;

  /** Opens the drafts in order, and waits until the campaign's message counts them all. */
  async function openCampaign(drafts: Content[], more: ReviewOptions = {}, channel = '#outreach-review') {
    const { campaign = 'spring' } = more;
    const ids: string[] = [];
    for (const draft of drafts) ids.push((await gate.open(draft, 'all', channel, { ...more, campaign })).id!);
    const text = new RegExp(`Campaign: ${campaign}[^]*\\b${drafts.length} waiting`);
    const parent = await slack.waitForMessage({ text, button: 'Review next' });
    await waitUntilDelivered(desk(), ...ids);
    return { ids, parent, statuses: () => Promise.all(ids.map(async (id) => (await gate.get(id)).status)) };
  }

  /** Reads the screen for a second, presses its main button, and waits out the "Saving" of a slow machine. */
  async function press(modal: Modal) {
    pass(1000);
    const { errors } = await modal.submit();
    expect(errors).toEqual({});
    return modal.waitFor({ title: /^(?!Saving$)/ });
  }
  const history = async (id: string) => JSON.stringify(await desk().history(id));
  return { ...started, desk, history, pass, freeze, openCampaign, press };
}

/** Presses a button that opens the queue, and waits out the placeholder that a slow machine gets. */
export async function openQueue(
  person: Person,
  on: Parameters<Person['openModal']>[0],
  label = 'Review next',
) {
  return (await person.openModal(on, label)).waitFor({ title: /^(?!Review$)/ });
}

/** Submits the Edit or Reject form that lies over the queue, and waits for the screen beneath to move on. */
export async function submitOver(modal: Modal, title: RegExp) {
  expect((await modal.submit()).errors).toEqual({});
  // Closing a slow machine's "Saved" leaves the form, and so does closing that.
  if (/^Sav(ing|ed)$/.test(modal.title)) await modal.waitFor({ title: /^(?!Saving$)/ });
  if (modal.title === 'Saved') for (const _view of ['notice', 'form']) await modal.cancel();
  return modal.waitFor({ title, text: /✓ (Approved|Saved|Rejected)/ });
}

/** The texts that a screen draws in this style. */
export function styled({ blocks }: { blocks: unknown }, style: 'code' | 'strike') {
  const found: string[] = [];
  JSON.stringify(blocks, (_key, value) => (value?.style?.[style] === true && found.push(value.text), value));
  return found;
}
