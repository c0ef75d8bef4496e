import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { openRuntime } from '../../../src/app/runtime.ts';
import { createRunner } from '../../../src/gate/delivery/run-work.ts';
import type { Options } from '../../../src/gate/request.ts';
import { channelLanes, dueWork } from '../../../src/gate/review/due-work.ts';
import type { GateConfig, Submission } from '../../../src/index.ts';
import { startSandbox } from '../../../src/sandbox/index.ts';
import { deskChannel } from '../../support/gate.ts';
import { scratchFolder } from '../../support/scratch.ts';

export const DRAFT = {
  from: 'Sam Seller <sam@acme.example>',
  to: 'ana@client.example',
  subject: 'Our offer',
  text: 'It is 10% off.',
};

export async function startMailServer() {
  const sandbox = await startSandbox();
  onTestFinished(() => sandbox.close());
  return sandbox.mail;
}

export function writePolicy(policy: object, path = join(scratchFolder(), 'policy.yaml')) {
  writeFileSync(path, JSON.stringify({ version: 1, rules: [], ...policy }));
  return path;
}

/** A gate whose sending jobs the test runs by hand, without their lease and on a clock of its own. */
export async function startSendingGate(given: GateConfig) {
  const inbox = await startMailServer();
  const people = deskChannel();
  const config = { port: 0, send: true, relaySmtpUrl: inbox.url, internalDomains: 'acme.example', ...given };
  let ahead = 0;

  /** One more process on the same store. */
  async function startProcess(more: GateConfig = {}) {
    const runtime = await openRuntime({ config: { ...config, ...more }, environment: {} });
    onTestFinished(() => runtime.close());
    const { core } = runtime;
    core.now = () => Date.now() + ahead;
    const run = createRunner(core, undefined);
    return {
      runtime,
      core,
      run,
      send: (id: string) => run(id, 'send'),
      tell: (id: string) => run(id, 'tell-sender'),
    };
  }

  const main = await startProcess({ channels: [people.channel] });
  const stopWork = await main.core.store.work(channelLanes('desk'), main.run);
  onTestFinished(stopWork);
  const reviews = main.runtime.reviewsFor({ owner: 'sales' });
  const open = (content: object = DRAFT, options: Options = {}) =>
    reviews.open({ content, level: 'all', channel: 'desk:a', options: { send: true, ...options } });

  async function decide(act: Partial<Submission>, content: object = DRAFT) {
    const { id } = await open(content);
    const view = await people.next();
    await people.answer(view, 'rita', act);
    // The card's last update is a write too, and would make a test's chosen write conflict.
    const lanes = async () => dueWork((await main.core.store.read(id))!).map(({ lane }) => lane);
    await expect.poll(lanes).not.toContain('deliveries-desk');
    return { id, view };
  }

  return {
    ...main,
    inbox,
    people,
    reviews,
    open,
    decide,
    startProcess,
    approve: async (content: object = DRAFT) => (await decide({ verdict: 'approve' }, content)).id,
    action: async (id: string) => (await reviews.get(id)).action,
    pass: (milliseconds: number) => void (ahead += milliseconds),
    envelopes: () => inbox.messages().map(({ envelope }) => envelope.to),
  };
}
