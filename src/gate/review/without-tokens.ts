import { messageOf } from '../errors.ts';

const LINK_TOKEN = /[0-9a-z]{20}\.\d{1,4}\.\d{1,2}x[0-9a-f]{16}\.[\w.-]*[0-9a-f]/gi;
const SIGN_IN_TOKEN = /(?<=\/sign-in\/)\w{16,}/g;
const REPLY_KEY = /(?<=\+)[0-9a-z.-]{24,64}(?=@)/gi;

/** For text that reaches the agent or a log. A mail server's refusal or a quoted reply can repeat what lets one decide. */
export function withoutTokens(text: string): string {
  return text
    .replace(LINK_TOKEN, '[removed]')
    .replace(SIGN_IN_TOKEN, '[removed]')
    .replace(REPLY_KEY, '[removed]');
}

/** A channel's fault, as it may be stored and shown. */
export function causeOf(error: unknown): string {
  return withoutTokens(messageOf(error)).slice(0, 1000).toWellFormed();
}
