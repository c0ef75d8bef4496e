import { messageOf } from '../errors.ts';

/** A review link, a digest link, a sign-in link, an inbox reviewer's secret, and the key in a reply address. */
const TOKENS = [
  /[0-9a-z]{20}\.\d{1,4}\.\d{1,2}x[0-9a-f]{16}\.[\w.-]*[0-9a-f]/gi,
  /(?<=\/r\/batch\/)[0-9a-f.]{23,}[0-9a-f]/g,
  /(?<=\/sign-in\/)\w{16,}/g,
  /hgr_[0-9a-f]{48}/g,
  /(?<=\+)[0-9a-z.-]{24,64}(?=@)/gi,
];

/** For text that reaches the agent or a log. A mail server's refusal or a quoted reply can repeat what lets one decide. */
export function redactTokens(text: string): string {
  return TOKENS.reduce((rest, token) => rest.replace(token, '[removed]'), text);
}

/** A channel's fault, as it may be stored and shown. */
export function causeOf(error: unknown): string {
  return redactTokens(messageOf(error)).slice(0, 1000).toWellFormed();
}
