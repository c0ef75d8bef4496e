import { smtpError } from './faults.ts';

/** The rules of a hosted mail service. Change them at any time. */
export interface MailProvider {
  /** As in Microsoft 365, which allows 3: while more are open, a mail is refused with 432. */
  maxConnections: number;
  /** Microsoft 365 allows 30. One more is refused with 421. */
  mailsPerMinute: number;
  /** As in Amazon SES: an envelope sender or `From` that is not one of these is refused after the body, with 554. */
  verifiedSenders: string[] | undefined;
}

export const openProvider = (): MailProvider => ({
  maxConnections: Infinity,
  mailsPerMinute: Infinity,
  verifiedSenders: undefined,
});

interface Submission {
  senders: string[];
  openConnections: number;
  mailsInLastMinute: number;
}

/** The service's refusal, in its own words. */
export function refusalBy(provider: MailProvider, submission: Submission): Error | undefined {
  if (submission.openConnections > provider.maxConnections)
    return smtpError(432, '4.3.2 Concurrent connections limit exceeded.');
  if (submission.mailsInLastMinute >= provider.mailsPerMinute)
    return smtpError(421, '4.4.2 Message submission rate for this client has exceeded the configured limit');
  const unverified = submission.senders.find(
    (sender) => provider.verifiedSenders?.includes(sender) === false,
  );
  if (unverified === undefined) return undefined;
  return smtpError(
    554,
    `Message rejected: Email address is not verified. The following identities failed the check in region US-EAST-1: ${unverified}`,
  );
}

/** Who really sent a mail: its `From` domain, someone else, or a user of the receiving tenant. */
export type Origin = 'genuine' | 'forged' | 'colleague';

/** A mail as Microsoft 365 delivers it: without the sender's own `X-MS-Exchange-Organization` headers, and under its verdict. */
export function stampAsMicrosoft365(raw: Buffer, from: string, origin: Origin): Buffer {
  const domain = /@([^@>]+)>?$/.exec(from)?.[1];
  const unsigned = 'dkim=none (message not signed) header.d=none';
  const results = {
    genuine: `spf=pass (sender IP is 192.0.2.1) smtp.mailfrom=${domain}; dkim=pass (signature was verified) header.d=${domain};dmarc=pass action=none header.from=${domain};compauth=pass reason=100`,
    forged: `spf=fail (sender IP is 192.0.2.66) smtp.mailfrom=${domain}; ${unsigned};dmarc=fail action=none header.from=${domain};compauth=fail reason=001`,
    colleague: `${unsigned};dmarc=none action=none header.from=${domain};`,
  };
  const text = raw.toString('latin1');
  const headEnd = text.indexOf('\r\n\r\n') + 2;
  const stamped = [
    `Authentication-Results: mx.microsoft.com 1; ${results[origin]}\r\n`,
    text.slice(0, headEnd).replaceAll(/^X-MS-Exchange-Organization-.*\r\n(?:[ \t].*\r\n)*/gim, ''),
    `X-MS-Exchange-Organization-AuthAs: ${origin === 'colleague' ? 'Internal' : 'Anonymous'}\r\n`,
    text.slice(headEnd),
  ];
  return Buffer.from(stamped.join(''), 'latin1');
}
