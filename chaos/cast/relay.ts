import { createTransport, type NodemailerError } from 'nodemailer';
import type { Letter, RelayReply } from '../check/record.ts';
import { until } from '../until.ts';
import { SENDER } from './mail-plan.ts';
import { ATTEMPT_LIMIT, PATIENCE } from './service.ts';

/** A key of their own keeps the mailers' reviews out of the agents' list. */
export const MAILER_LOGIN = { user: 'mailer', pass: 'chaos-mailer-0123456789' };

/** Submits a mail again after a 4xx or a cut connection, until a relay takes it or refuses it for good. */
export type Submit = (letter: Letter, onRetry: () => void) => Promise<RelayReply>;

export function relayAt(port: number, stopped: AbortSignal): Submit {
  const transport = createTransport({
    host: '127.0.0.1',
    port,
    auth: MAILER_LOGIN,
    greetingTimeout: ATTEMPT_LIMIT,
    socketTimeout: ATTEMPT_LIMIT,
  });
  return async (letter, onRetry) => {
    const attempt = async (): Promise<RelayReply | undefined> => {
      stopped.throwIfAborted();
      try {
        const { response } = await transport.sendMail({ ...letter, from: SENDER });
        return { code: 250, text: response, id: /Queued as (\w+)/.exec(response)?.[1] };
      } catch (error) {
        const { responseCode: code = 0, response: text = '' } = error as NodemailerError;
        if (code >= 500) return { code, text, id: undefined };
        onRetry();
        return undefined;
      }
    };
    const reply = await until(attempt, PATIENCE, 500);
    if (!reply) throw new Error(`No relay answered for ${PATIENCE / 1000} s.`);
    return reply;
  };
}
