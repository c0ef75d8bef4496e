import { onTestFinished } from 'vitest';
import { openRuntime } from '../../../src/app/runtime.ts';
import { createReceiver } from '../../../src/bot/email/check.ts';
import { readMailSettings } from '../../../src/bot/email/settings.ts';
import { sendAnswers } from '../../../src/bot/email/answers.ts';
import { receive } from '../../../src/bot/email/receive.ts';
import type { GateConfig } from '../../../src/index.ts';
import { startSandbox } from '../../../src/sandbox/index.ts';
import { startGate } from '../../support/gate.ts';
import { scratchFolder } from '../../support/scratch.ts';

export const DANA = 'dana@client.example';
export const DRAFT = {
  to: 'sam@prospect.example',
  subject: 'Pricing',
  body: 'Hi Sam,\n\nWe can offer 40% off.',
};

/** A sandbox, and the settings that send a gate's mail to it. */
export async function startMailSandbox() {
  const sandbox = await startSandbox({
    timing: { ackMs: 60_000, triggerMs: 60_000, rateLimitSpeed: Infinity },
  });
  onTestFinished(() => sandbox.close());
  const mailConfig = {
    smtpUrl: sandbox.mail.url,
    mailFrom: 'Acme Reviews <reviews@acme.example>',
    mailReplyTo: 'replies@acme.example',
    internalDomains: 'acme.example',
  };
  return { ...sandbox, mailConfig };
}

/** A gate that mails the sandbox, and `pipe`, which hands it a raw message as `human-gate mail receive` does. */
export async function startMailGate(changes: GateConfig = {}) {
  const { mail, mailConfig } = await startMailSandbox();
  const config = { dataDir: scratchFolder(), ...mailConfig, ...changes };
  const gate = startGate(config);
  const runtime = await openRuntime({ config, listens: false });
  onTestFinished(() => runtime.close());
  const receiver = createReceiver(runtime, readMailSettings(runtime)!);

  async function pipe(raw: Buffer | string) {
    const received = await receive(receiver, Buffer.from(raw), { stampedAt: Date.now() });
    await sendAnswers(receiver, receiver.log);
    return received;
  }

  return { gate, mail, pipe, config, runtime };
}
