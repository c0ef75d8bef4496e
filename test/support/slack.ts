import { expect, onTestFinished, vi } from 'vitest';
import type { Content, GateConfig, ReviewOptions } from '../../src/index.ts';
import { startSandbox, type SandboxOptions } from '../../src/sandbox/index.ts';
import { freePort } from './free-port.ts';
import { startGate } from './gate.ts';
import { scratchFolder } from './scratch.ts';

export const DRAFT = {
  to: 'sam@example.com',
  subject: 'Pricing',
  body: 'Hi Sam,\n\nWe can offer 40% off.\n\nBest, Ada',
};

/** A sandbox whose clocks cannot trip on a busy machine, with the settings that point a gate or a command at it. */
export async function startSlack(options: SandboxOptions = {}) {
  const timing = { ackMs: 60_000, triggerMs: 60_000, rateLimitSpeed: Infinity, ...options.timing };
  const sandbox = await startSandbox({ ...options, timing });
  onTestFinished(() => sandbox.close());
  const { slack } = sandbox;
  const port = await freePort();
  slack.requestUrl = `http://127.0.0.1:${port}/slack/events`;
  const config: GateConfig = {
    port,
    slackApiUrl: sandbox.env.SLACK_API_URL,
    slackBotToken: sandbox.env.SLACK_BOT_TOKEN,
    slackAppToken: sandbox.env.SLACK_APP_TOKEN,
    slackSigningSecret: sandbox.env.SLACK_SIGNING_SECRET,
    slackPostsPerSecond: 1000,
  };
  const env = { ...sandbox.env, HUMAN_GATE_PORT: String(port), SLACK_POSTS_PER_SECOND: '1000' };
  const [ana, ben, chloe, dev] = [
    slack.person('ana'),
    slack.person('ben'),
    slack.person('chloe'),
    slack.person('dev'),
  ];
  return { sandbox, slack, mail: sandbox.mail, config, env, ana, ben, chloe, dev };
}

type Slack = Awaited<ReturnType<typeof startSlack>>;
type Person = Slack['ana'];
type Card = Awaited<ReturnType<Slack['slack']['waitForMessage']>>;

/** `startSlack` with a gate in this process. It uses an embedded store of its own unless `config` names a store. */
export async function startSlackGate(config: GateConfig = {}, options: SandboxOptions = {}) {
  const started = await startSlack(options);
  const { slack } = started;
  const gateConfig = { dataDir: scratchFolder(), ...started.config, ...config };
  const gate = startGate(gateConfig);

  /** Opens a review and waits for its card to have buttons. */
  async function ask(
    content: Content = DRAFT,
    reviewOptions: ReviewOptions = {},
    channel = '#outreach-review',
  ) {
    const last = slack.messages({ from: 'human-gate' }).at(-1);
    const id = (await gate.open(content, 'all', channel, reviewOptions)).id!;
    const card = await slack.waitForMessage({ button: 'Reject', ...(last && { after: last }) });
    return { id, card, result: () => gate.wait<any>(id), status: async () => (await gate.get(id)).status };
  }
  return { ...started, gate, gateConfig, ask };
}

/** Presses Edit, and waits out the placeholder that a slow machine gets. */
export async function openEditor(person: Person, card: Card) {
  return (await person.openModal(card, 'Edit')).waitFor({ field: 'Decision' });
}

type Modal = Awaited<ReturnType<typeof openEditor>>;

/** Submits, and waits out the "Saving" view that a slow machine gets. Gives the refusal, or '' when there is none. */
export async function submit(modal: Modal, decision?: 'Approve' | 'Request changes' | 'Decide later') {
  if (decision) await modal.select('Decision', decision);
  const { errors } = await modal.submit();
  if (!modal.isOpen || !/^(Saving|Saved|Not yet saved)$/.test(modal.title))
    return Object.values(errors).join(' ');
  await modal.waitFor({ title: /saved$/i });
  const refusal = modal.title === 'Saved' || /another look/.test(modal.text) ? '' : modal.text;
  await modal.cancel();
  return refusal;
}

/** Replaces the text of fields, by label, and approves. */
export async function approveWithEdits(person: Person, card: Card, texts: Record<string, string>) {
  const modal = await openEditor(person, card);
  for (const [label, text] of Object.entries(texts)) modal.fill(label, text);
  expect(await submit(modal, 'Approve')).toBe('');
}

export async function reject(person: Person, card: Card, reason: string) {
  const modal = await (await person.openModal(card, 'Reject')).waitFor({ field: 'Reason' });
  modal.fill('Reason', reason);
  return submit(modal);
}

/** Moves this process's clock, and so the sandbox's, ahead for the rest of the test. It keeps running. */
export function skipTime(milliseconds: number) {
  const now = vi.isMockFunction(Date.now)
    ? vi.mocked(Date.now).getMockImplementation()!
    : Date.now.bind(Date);
  const clock = vi.spyOn(Date, 'now').mockImplementation(() => now() + milliseconds);
  onTestFinished(() => clock.mockRestore());
}
