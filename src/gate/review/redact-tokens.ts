import { messageOf } from '../errors.ts';

/** The credentials that the gate issues: review, batch and sign-in links, a reviewer's secret, and a reply key. */
const TOKENS = [
  /[0-9a-z]{20}\.\d{1,4}\.\d{1,2}x[0-9a-f]{16}\.[\w.-]*[0-9a-f]/gi,
  /(?<=\/r\/batch\/)[0-9a-f.]{23,}[0-9a-f]/g,
  /(?<=\/sign-in\/)\w{16,}/g,
  /hgr_[0-9a-f]{48}/g,
  /(?<=\+)[0-9a-z.-]{24,64}(?=@)/gi,
];

/** For text that reaches the agent or a log, because a server's error or a quoted reply can repeat a credential. */
export function redactTokens(text: string): string {
  return TOKENS.reduce((rest, token) => rest.replace(token, '[removed]'), text);
}

/** A channel's error, as it may be stored and shown. */
export function causeOf(error: unknown): string {
  return redactTokens(messageOf(error)).slice(0, 1000).toWellFormed();
}
