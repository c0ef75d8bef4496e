import { once } from 'node:events';
import { isPlainObject } from '../../gate/content/json.ts';
import { messageOf } from '../../gate/errors.ts';
import type { Finding } from '../../gate/gate.ts';
import { withSignal } from '../../gate/time/timeout.ts';
import type { Judge, Opinion, Question } from './judge.ts';
import { messagesFor } from './prompt.ts';
import { readVerdict } from './read-verdict.ts';

export interface JudgeSetup {
  judge: Judge | { missing: string };
  /** Milliseconds, for all attempts together. */
  timeout: number;
  maxBytes: number;
}

const unavailable = (cause: string): Opinion => ({
  kind: 'unavailable',
  reason: `No model judged this: ${cause}`,
});

/** Never throws unless `signal` aborts, and never shortens the content to get an answer. */
export async function askJudge(
  setup: JudgeSetup,
  question: Question,
  signal?: AbortSignal,
): Promise<Opinion> {
  const { judge, timeout, maxBytes } = setup;
  const { content } = question;
  signal?.throwIfAborted();
  if (typeof judge !== 'function') return unavailable(`${judge.missing} is not set.`);
  const bytes = Buffer.byteLength(typeof content === 'string' ? content : JSON.stringify(content));
  if (bytes > maxBytes) return unavailable(`it has ${bytes} bytes, and the judge's limit is ${maxBytes}.`);
  if (isPlainObject(content) && Array.isArray(content['attachments']) && content['attachments'].length > 0) {
    return unavailable('it has attachments, which the judge cannot read.');
  }

  return withSignal({ signals: [signal], limit: timeout }, async (stop) => {
    try {
      // The race also bounds a judge that ignores its signal.
      const stopped = once(stop, 'abort');
      const request = { ...structuredClone(question), messages: messagesFor(question), signal: stop };
      const verdict = await Promise.race([stopped, (async () => judge(request))()]);
      stop.throwIfAborted();
      return readVerdict(verdict);
    } catch (error) {
      signal?.throwIfAborted();
      const cause = stop.aborted ? `there was no answer within ${timeout / 1000} s.` : messageOf(error);
      return unavailable(cause.slice(0, 500).toWellFormed());
    }
  });
}

/** Why a person is being asked. Never a `block`: a model's word does not bind the reviewer. */
export function findingOf({ kind, reason }: Opinion): Finding {
  const fromModel = kind === 'pass' || kind === 'objection';
  return {
    code: `judge.${kind}`,
    severity: 'warn',
    detail: reason,
    ...(fromModel && { source: 'model' }),
  };
}
