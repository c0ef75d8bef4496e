import { NO_WAY_TO_ANSWER } from '../../channels/email/mailer.ts';
import { checkRefusals, noteRefusals } from '../../channels/email/refused-sender.ts';
import { limitRate } from '../../channels/email/send-rate.ts';
import { createSmtp } from '../../channels/email/smtp.ts';
import { messageOf } from '../../gate/errors.ts';
import type { PluginContext } from '../../gate/plugin.ts';
import type { Check } from '../../gate/store.ts';
import { counted } from '../../gate/text/format.ts';
import { MICROSOFT, serverName, writerOf } from './authentication.ts';
import type { ImapFolder } from './imap.ts';
import type { Receiver } from './receive.ts';
import { isMicrosoftHost, MICROSOFT_LIMITS, type MailSettings } from './settings.ts';

const MAILS_SAMPLED = 20;

export function createReceiver(
  { desk, log }: Pick<PluginContext, 'desk' | 'log'>,
  { smtp: server, limits, imap: _imap, ...mail }: MailSettings,
): Receiver {
  const sender = { records: desk.records, server, address: mail.from.address };
  const smtp = noteRefusals(createSmtp(server, limits.connections), sender, log);
  return {
    ...mail,
    desk,
    log,
    smtp: limits.perMinute ? limitRate(smtp, desk.records, limits.perMinute) : smtp,
  };
}

const probe = (name: string, attempt: Promise<unknown>, detail: string): Promise<Check> =>
  attempt.then(
    () => ({ name, status: 'ok', detail }),
    (error: unknown) => ({ name, status: 'fail', detail: messageOf(error) }),
  );

/** For each of the newest mails, the servers that wrote its `Authentication-Results`, from the top down. */
async function readWriters(imap: ImapFolder): Promise<string[][]> {
  const { openImap } = await import('./imap.ts');
  const session = await openImap(imap);
  const heads = await session.latestHeaders(MAILS_SAMPLED).finally(() => session.close());
  return heads.map((head) => {
    const unfolded = head.toString('latin1').replace(/\r?\n[ \t]/g, ' ');
    return (unfolded.match(/(?<=^Authentication-Results:).*/gim) ?? []).map(writerOf);
  });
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

export function checkSenders({ authservId, imap }: MailSettings, writers: string[][]): Omit<Check, 'name'> {
  // A sender may have written the name, so only a plain one is shown.
  const seen = writers.map(([top = '']) => top).findLast((top) => /^[\w.-]{1,100}$/.test(top));
  const hosted = imap && isMicrosoftHost(imap.host) ? MICROSOFT : undefined;
  const likely = hosted ?? seen;
  const advice = likely
    ? `Set MAIL_AUTHSERV_ID to ${likely}${hosted ? '' : ', if that is your receiving server'}.`
    : 'Set MAIL_AUTHSERV_ID.';
  if (!authservId)
    return {
      status: 'warn',
      detail: `A From address can be forged by someone who has the reply key. ${advice}`,
    };
  const name = serverName(authservId);
  if (writers.flat().includes(name) || likely === name)
    return { status: 'ok', detail: `${authservId} must authenticate each one.` };
  if (likely)
    return {
      status: 'fail',
      detail: `${authservId} does not check this mailbox's mail, so no reply would count. ${advice}`,
    };
  return {
    status: 'warn',
    detail: `${authservId} must authenticate each one, and no recent mail shows that it does. Test it with doctor --send.`,
  };
}

export function checkLimits({ smtp, limits }: MailSettings): Omit<Check, 'name'> {
  const { connections, perMinute = Infinity } = limits;
  const most = MICROSOFT_LIMITS;
  if (isMicrosoftHost(smtp.host) && (connections > most.connections || perMinute > most.perMinute)) {
    const detail = `Microsoft 365 allows ${most.connections} connections and ${most.perMinute} mails a minute. Unset SMTP_MAX_CONNECTIONS and SMTP_MAILS_PER_MINUTE.`;
    return { status: 'fail', detail };
  }
  const rate = limits.perMinute ? `${perMinute} mails a minute` : 'any number of mails';
  return { status: 'ok', detail: `Up to ${counted(connections, 'connection')} a process, and ${rate}.` };
}

/** Logs in to each server. It sends no mail, and reads only headers. */
export async function checkMail(receiver: Receiver, settings: MailSettings): Promise<Check[]> {
  const { smtp, imap, from, replyTo } = settings;
  const reading = imap ? readWriters(imap) : Promise.resolve([]);
  const servers = await Promise.all([
    probe(
      'SMTP',
      receiver.smtp.check(),
      `${smtp.host}:${smtp.port} answers. Mail is sent as ${from.address}, which only doctor --send tries.`,
    ),
    ...(imap ? [probe('IMAP', reading, `${imap.folder} on ${imap.host}:${imap.port} opens.`)] : []),
  ]);
  return [
    ...servers,
    ...(await checkRefusals({ records: receiver.desk.records, server: smtp, address: from.address })),
    { name: 'SMTP limits', ...checkLimits(settings) },
    { name: 'Email answers', ...checkWays(receiver) },
    ...(replyTo ? [{ name: 'Reply senders', ...checkSenders(settings, await reading.catch(() => [])) }] : []),
  ];
}
