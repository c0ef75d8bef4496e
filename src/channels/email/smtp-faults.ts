import type { NodemailerError } from 'nodemailer';
import { DeliveryFault } from '../../gate/errors.ts';
import { quoteServer, type MailServer } from './mail-server.ts';

const TOO_MANY_CONNECTIONS = /(?:concurrent|simultaneous|too many)(?: \w+)? (?:connections|sessions)/i;
const TOO_FAST = /(?:submission|sending) rate|rate limit|too many (?:messages|mails|emails)\b/i;
/** How relays refuse a sender after the body: Microsoft 365, Amazon SES and SendGrid among them. */
const SENDER_REFUSED =
  /sender (?:address|identity)|send ?as\b|SendAsDenied|not verified|not authori[sz]ed to perform/i;

const causeOf = (error: unknown): Partial<NodemailerError> => (error as Error).cause ?? {};

/** How long to wait if the server only asks for less load. It is spread, so that waiting mails do not return together. */
function throttleWait({ responseCode = 0, response = '', command }: NodemailerError): number | undefined {
  // A limit at RCPT TO is one mailbox's, and may last for days.
  if (Math.floor(responseCode / 100) !== 4 || command === 'RCPT TO') return undefined;
  const least = TOO_MANY_CONNECTIONS.test(response) ? 1000 : TOO_FAST.test(response) ? 20_000 : undefined;
  return least && Math.ceil(least * (1 + 2 * Math.random()));
}

/** Explains nodemailer's error, and says whether and when to try again. */
export function faultOf(cause: unknown, mailServer: MailServer): DeliveryFault {
  if (cause instanceof DeliveryFault) return cause;
  const error = cause as NodemailerError;
  const server = `The mail server ${mailServer.host}:${mailServer.port}`;
  const { setting = 'SMTP_URL' } = mailServer;
  const said = quoteServer(error.response ?? error.message, mailServer);
  const fault = (advice: string, permanent = error.permanent === true): DeliveryFault =>
    new DeliveryFault(advice, { permanent, cause });

  const retryAfter = throttleWait(error);
  if (retryAfter !== undefined) {
    const advice = 'Lower SMTP_MAX_CONNECTIONS or SMTP_MAILS_PER_MINUTE.';
    return new DeliveryFault(`${server} asked to slow down (${said}). ${advice}`, { retryAfter, cause });
  }
  if (error.code === 'EAUTH' || error.code === 'ENOAUTH' || error.responseCode === 530) {
    return fault(`${server} refused the login (${said}). Check the user and password in ${setting}.`);
  }
  if (/WRONG_VERSION/.test(error.originalCode ?? '')) {
    return fault(`${server} does not start with TLS. Use smtp:// in ${setting}, not smtps://.`, true);
  }
  if (/CERT|SELF_SIGNED|UNABLE_TO_VERIFY/.test(error.originalCode ?? '')) {
    return fault(
      `${server} has a bad certificate (${said}). For a private CA, set NODE_EXTRA_CA_CERTS.`,
      true,
    );
  }
  if (error.code === 'ETLS' && error.permanent) {
    return fault(`${server} offers no TLS, so the login was not sent. Use its TLS port in ${setting}.`);
  }
  if (error.command === 'API') return fault(`The mail could not be written: ${said}.`, true);
  if (error.code === 'EMESSAGE' && /not verified/i.test(said)) {
    const advice = "Verify MAIL_FROM with the provider. In Amazon SES's sandbox, verify each reviewer too.";
    return fault(`${server} refused an address (${said}). ${advice}`);
  }
  if (namesSender(error)) return fault(`${server} refused the sender (${said}). Check MAIL_FROM.`);
  if (error.command === 'RCPT TO')
    return fault(`${server} refused the address (${said}). Check its spelling.`);
  if (error.code === 'EMESSAGE') return fault(`${server} refused the message (${said}).`);
  return fault(`${server} is not answering (${said}). Check ${setting}.`);
}

function namesSender({ command, response = '' }: Partial<NodemailerError>): boolean {
  return command === 'MAIL FROM' || SENDER_REFUSED.test(response);
}

/** Whether the server refused the sender for good, at whichever step. */
export function isSenderRefused(error: unknown): boolean {
  return causeOf(error).permanent === true && namesSender(causeOf(error));
}

export function isTooLarge(error: unknown): boolean {
  const { responseCode, command, message = '' } = causeOf(error);
  return (responseCode === 552 && command !== 'RCPT TO') || /size|too (?:big|large)/i.test(message);
}
