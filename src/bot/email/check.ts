import { NO_WAY_TO_ANSWER } from '../../channels/email/mailer.ts';
import { createSmtp } from '../../channels/email/smtp.ts';
import { messageOf } from '../../gate/errors.ts';
import type { PluginContext } from '../../gate/plugin.ts';
import type { Check } from '../../gate/store.ts';
import type { ImapFolder } from './imap.ts';
import type { Receiver } from './receive.ts';
import type { MailSettings } from './settings.ts';

export function createReceiver(
  { desk, log }: Pick<PluginContext, 'desk' | 'log'>,
  { smtp, imap: _imap, ...mail }: MailSettings,
): Receiver {
  return { ...mail, desk, log, smtp: createSmtp(smtp) };
}

const probe = (name: string, attempt: Promise<unknown>, detail: string): Promise<Check> =>
  attempt.then(
    () => ({ name, status: 'ok', detail }),
    (error: unknown) => ({ name, status: 'fail', detail: messageOf(error) }),
  );

async function logIn(imap: ImapFolder): Promise<void> {
  const { openImap } = await import('./imap.ts');
  (await openImap(imap)).close();
}

function checkWays({ linksWork, replyTo }: Receiver): Omit<Check, 'name'> {
  if (!linksWork && !replyTo) return { status: 'fail', detail: NO_WAY_TO_ANSWER };
  if (!replyTo)
    return {
      status: 'warn',
      detail: 'By link only, and bounces go unnoticed. Set MAIL_REPLY_TO and IMAP_URL.',
    };
  const byReply = `By reply to ${replyTo}. With HUMAN_GATE_PUBLIC_URL, reviewers could also edit.`;
  return { status: 'ok', detail: linksWork ? `By link, or by reply to ${replyTo}.` : byReply };
}

function checkSenders(authservId: string | undefined): Check {
  const name = 'Reply senders';
  return authservId
    ? { name, status: 'ok', detail: `${authservId} must authenticate each one.` }
    : {
        name,
        status: 'warn',
        detail: 'A From address can be forged by someone who has the reply key. Set MAIL_AUTHSERV_ID.',
      };
}

/** Logs in to each server, and neither sends nor reads any mail. */
export async function checkMail(
  receiver: Receiver,
  { smtp, imap, from, replyTo, authservId }: MailSettings,
): Promise<Check[]> {
  const servers = await Promise.all([
    probe(
      'SMTP',
      receiver.smtp.check(),
      `${smtp.host}:${smtp.port} answers. Mail is sent as ${from.address}.`,
    ),
    ...(imap ? [probe('IMAP', logIn(imap), `${imap.folder} on ${imap.host}:${imap.port} opens.`)] : []),
  ]);
  return [
    ...servers,
    { name: 'Email answers', ...checkWays(receiver) },
    ...(replyTo ? [checkSenders(authservId)] : []),
  ];
}
