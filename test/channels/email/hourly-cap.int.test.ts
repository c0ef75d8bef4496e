import { expect, test } from 'vitest';
import type { Gate } from '../../../src/index.ts';
import { onBothStores, startGate } from '../../support/gate.ts';
import { OTHER_API_KEY, startService } from '../../support/service.ts';
import { skipTime } from '../../support/slack.ts';
import { DANA, DRAFT, startMailSandbox } from './mail-gate.ts';

/** A review that cannot wait for the next hour, so that it fails unless its mail goes out now. */
const hurried = (gate: Gate, to = DANA) => gate.humanGate(DRAFT, 'all', to, { timeout: '10m' });
const CAPPED = { code: 'channel-unreachable', message: expect.stringContaining('MAIL_PER_HOUR') };

onBothStores((freshStore) => {
  test('a person gets no more mails in an hour than the cap, and the rest in the next', async () => {
    const { mail, mailConfig } = await startMailSandbox();
    const config = { ...freshStore().config, ...mailConfig, mailPerHour: 3 };
    const gates = [startGate(config), startGate(config)];
    await Promise.all([0, 1, 0, 1, 0].map((process) => gates[process]!.open(DRAFT, 'all', DANA)));
    await expect.poll(() => mail.messages(DANA)).toHaveLength(3);
    await expect(hurried(gates[0]!)).rejects.toMatchObject(CAPPED);

    await gates[0]!.open(DRAFT, 'all', 'ana@acme.example');
    await mail.waitForMessage('ana@acme.example');
    expect(mail.messages(DANA)).toHaveLength(3);
    skipTime(3_700_000);
    await expect.poll(() => mail.messages(DANA)).toHaveLength(5);
  });

  test('a mail that the relay refused does not count', async () => {
    const { mail, mailConfig } = await startMailSandbox();
    const gate = startGate({ ...freshStore().config, ...mailConfig, mailPerHour: 1 });
    mail.faults.refuseRecipient(DANA);
    for (const _attempt of [1, 2]) await expect(hurried(gate)).rejects.toThrow('refused the address');
  });

  test('one key leaves part of the relay’s limit to the others', async () => {
    const { mail, mailConfig } = await startMailSandbox();
    const { client } = await startService({ ...freshStore().config, ...mailConfig, smtpMailsPerMinute: 5 });
    for (let count = 0; count < 8; count++) await client().open('Bulk', 'all', `p${count}@client.example`);
    await expect.poll(() => mail.messages().length).toBeGreaterThanOrEqual(4);

    await client({ apiKey: OTHER_API_KEY }).open('Urgent', 'all', DANA);
    await mail.waitForMessage(DANA);
    expect(mail.messages({ text: 'Bulk' })).toHaveLength(4);
  });

  test('one key leaves part of a person’s cap to the others', async () => {
    const { mail, mailConfig } = await startMailSandbox();
    const { client } = await startService({ ...freshStore().config, ...mailConfig, mailPerHour: 5 });
    for (let count = 0; count < 4; count++) await client().open(DRAFT, 'all', DANA);
    await expect.poll(() => mail.messages(DANA)).toHaveLength(4);
    await expect(hurried(client())).rejects.toMatchObject(CAPPED);

    await client({ apiKey: OTHER_API_KEY }).open('Urgent', 'all', DANA);
    await mail.waitForMessage({ to: DANA, text: 'Urgent' });
  });
});
