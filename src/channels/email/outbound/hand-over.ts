import { Readable } from 'node:stream';
import { domainToUnicode } from 'node:url';
import type { NodemailerError } from 'nodemailer';
import { DeliveryFault, messageOf } from '../../../gate/errors.ts';
import type { AttemptResult, Handover } from '../../../gate/sending/outbound.ts';
import { quoteServer, type MailServer } from '../mail-server.ts';
import { faultOf } from '../smtp-faults.ts';
import type { Transport } from '../smtp-pool.ts';
import { composeApproved } from './compose.ts';

/** A server says this on its own account as it hangs up, whether or not it has kept the message. */
const HANGS_UP = /^421\b.*(?:time[d ]*out|shutting down)/i;

/** nodemailer gives a domain back in ASCII or in Unicode, as the envelope needed it. */
const spellingOf = (address: string): string =>
  address.toLowerCase().replace(/[^@]*$/, (domain) => domainToUnicode(domain) || domain);

/** A 5xx about this message. One about the login, TLS or the greeting is the operator's to fix, and is tried again. */
const isFinal = ({ permanent, responseCode, code }: NodemailerError): boolean =>
  permanent === true && responseCode !== 530 && (code === 'EENVELOPE' || code === 'EMESSAGE');

/**
 * One SMTP transaction. nodemailer reads the message only after the server has answered DATA, and sends the closing dot
 * only once it has read it all. Without that dot no server takes a message, so any earlier fault is safe to retry.
 * @throws If the login was refused, or the message could not be built.
 */
export async function handOver(
  transport: Transport,
  server: MailServer,
  handover: Handover,
  closing: AbortSignal,
): Promise<AttemptResult> {
  const mail = await handover
    .blobs()
    .then((blobs) => composeApproved(handover, blobs))
    .catch((cause: unknown) => {
      throw new DeliveryFault(messageOf(cause), { cause });
    });
  let permission: Promise<void> | undefined;
  let hasFailed = false;
  let isWhole = false;

  async function* permitted(message: Readable): AsyncGenerator<Buffer> {
    closing.throwIfAborted();
    if (hasFailed) throw new Error('The connection has failed already.');
    await (permission = handover.permit());
    yield* message;
    await (permission = handover.permit());
    if (hasFailed) throw new Error('The server has refused the message already.');
    isWhole = true;
  }
  const process = (message: Readable): Readable => Readable.from(permitted(message), { objectMode: false });

  try {
    const sent = await transport.sendMail({ ...mail, process } as typeof mail);
    return sort(handover.recipients, sent.rejectedErrors ?? [], server, quoteServer(sent.response, server));
  } catch (cause) {
    hasFailed = true;
    const error = cause as NodemailerError;
    if (!permission && (error.code === 'EAUTH' || closing.aborted)) throw error;
    const unpermitted = await permission?.catch(messageOf);
    if (unpermitted) return { type: 'answered', accepted: [], refused: [], deferred: unpermitted };

    const isRefusal = error.command === 'DATA' && (error.responseCode ?? 0) >= 400;
    if (isWhole && (!isRefusal || HANGS_UP.test(error.response ?? ''))) {
      const said = quoteServer(error.response ?? error.message, server);
      return {
        type: 'unanswered',
        cause: `The mail server got all of it, and never confirmed it (${said}).`,
      };
    }
    return sort(handover.recipients, error.rejectedErrors ?? [], server, error);
  }
}

/** @param rest What became of the recipients that RCPT TO took: the server's reply, or the error of a later step. */
function sort(
  recipients: string[],
  rejections: NodemailerError[],
  server: MailServer,
  rest: string | NodemailerError,
): AttemptResult {
  const rejected = new Map(rejections.map((error) => [spellingOf(error.recipient ?? ''), error]));
  const result: AttemptResult = { type: 'answered', accepted: [], refused: [] };
  const unmatched = new Set(rejected.keys());
  for (const address of recipients) {
    const fate = rejected.get(spellingOf(address)) ?? rest;
    unmatched.delete(spellingOf(address));
    if (typeof fate === 'string') result.accepted.push(address);
    else if (isFinal(fate)) result.refused.push({ address, cause: describe(fate, server) });
    else
      Object.assign(result, {
        deferred: describe(fate, server),
        retryAfter: faultOf(fate, server).retryAfter,
      });
  }
  if (typeof rest !== 'string') return result;
  // A refusal that fits no recipient must not pass for a delivery.
  const [stray] = unmatched;
  return stray === undefined
    ? { ...result, reply: rest }
    : {
        type: 'unanswered',
        cause: `The mail server took it, but refused a recipient that it calls ${stray}.`,
      };
}

function describe(error: NodemailerError, server: MailServer): string {
  const isAboutMessage =
    error.response && error.responseCode !== 530 && /^E(?:ENVELOPE|MESSAGE)$/.test(error.code ?? '');
  return isAboutMessage
    ? `The mail server answered: ${quoteServer(error.response ?? '', server).replace(/\.?$/, '.')}`
    : faultOf(error, server).message;
}
