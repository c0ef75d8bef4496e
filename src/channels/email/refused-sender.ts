// Some relays refuse a sender only after the body. `doctor` sends nothing, so it goes by what the last mail was told.
import { messageOf } from '../../gate/errors.ts';
import type { Log } from '../../gate/log.ts';
import { readRecord, RECORD_TTL, writeRecord } from '../../gate/records.ts';
import type { Check, Records } from '../../gate/store.ts';
import type { MailServer } from './mail-server.ts';
import { isSenderRefused } from './smtp-faults.ts';
import type { Smtp } from './smtp.ts';

interface Refusal {
  at: string;
  cause: string;
}

interface Sender {
  records: Records;
  server: MailServer;
  address: string;
}

const keyOf = ({ server, address }: Sender): string =>
  `mail:sender-refused:${server.host}:${server.port}:${address}`;

/** Keeps the relay's refusal of the sender until it takes a mail. A fault of the store never changes a mail's outcome. */
export function noteRefusals(smtp: Smtp, sender: Sender, log: Log): Smtp {
  const { records } = sender;
  const key = keyOf(sender);
  const warn = (error: unknown): void => log.warn({ cause: messageOf(error) }, 'sender check not stored');

  async function forget(): Promise<void> {
    if ((await records.get(key)) !== undefined) await records.delete(key);
  }

  return {
    ...smtp,
    async send(mail, signal) {
      const messageId = await smtp.send(mail, signal).catch(async (error: unknown) => {
        if (!isSenderRefused(error)) throw error;
        const refusal: Refusal = { at: new Date().toISOString(), cause: messageOf(error) };
        await writeRecord(records, key, refusal, RECORD_TTL).catch(warn);
        throw error;
      });
      await forget().catch(warn);
      return messageId;
    },
  };
}

export async function checkRefusals(sender: Sender): Promise<Check[]> {
  const refusal = await readRecord<Refusal>(sender.records, keyOf(sender));
  if (!refusal) return [];
  const detail = `No mail has gone out since ${refusal.at}. ${refusal.cause} Then run doctor --send ADDRESS: the first mail that is taken clears this.`;
  return [{ name: 'SMTP sender', status: 'fail', detail }];
}
