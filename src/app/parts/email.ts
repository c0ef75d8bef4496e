import type { MailboxReader } from '../../bot/email/mailbox-reader.ts';
import type { Receiver } from '../../bot/email/receive.ts';
import { EMAIL, personAt } from '../../channels/email/addressee.ts';
import { parseAddress } from '../../gate/address.ts';
import type { Channel } from '../../gate/channel.ts';
import type { CreatePart } from '../part.ts';
import { readMailSettings } from './mail-settings.ts';

const accepts = (address: string): boolean => parseAddress(address).kind === 'email';

export const createPart: CreatePart = (context) => {
  const mail = readMailSettings(context.settings);
  if (!mail) return undefined;
  const { smtp, imap, from, replyTo } = mail;
  let reading: Promise<MailboxReader> | undefined;

  const mailer = async (): Promise<Receiver> =>
    (await import('./mail-service.ts')).createReceiver(context, mail);
  const sender = (): Promise<typeof import('../../channels/email/send-review.ts')> =>
    import('../../channels/email/send-review.ts');
  const reader =
    imap &&
    ((): Promise<MailboxReader> =>
      (reading ??= import('../../bot/email/mailbox-reader.ts').then(async ({ createMailboxReader }) =>
        createMailboxReader(await mailer(), imap),
      )));

  const channel: Channel = {
    name: EMAIL,
    accepts,
    addressee: async (address) => personAt(address),
    lookUp: async (name) => (accepts(name) ? [personAt(name)] : []),
    present: async (view, sending) => (await sender()).present(await mailer(), view, sending),
    update: async (view) => (await sender()).update(await mailer(), view),
    remind: async (view) => (await sender()).remind(await mailer(), view),
    ...(reader && { catchUp: async (view) => (await reader()).readUpTo(view.deadline ?? Date.now()) }),
  };

  return {
    channel,
    start: async () => (await reader?.())?.start(),
    stop: async () => (await reading)?.stop(),
    check: async () => (await import('./mail-service.ts')).checkMail(await mailer(), mail),
    async banner() {
      const source = imap ? `read from ${imap.host}:${imap.port}` : 'taken by `human-gate mail receive`';
      const replies = replyTo ? `replies to ${replyTo} are ${source}` : 'replies are not read';
      return [`Email: from ${from.address} through ${smtp.host}:${smtp.port}; ${replies}`];
    },
  };
};
