import type { AccessTokens } from './access-tokens.ts';

/** An SMTP or IMAP server, and how to log in to it. */
export interface MailServer {
  /** The variable that names it, for advice. */
  setting?: string;
  host: string;
  port: number;
  /** `required` and `offered` mean STARTTLS. */
  tls: 'implicit' | 'required' | 'offered' | 'off';
  login?: { user: string; password: string } | { user: string; tokens: AccessTokens };
}

export type Credentials = { user: string; pass: string } | { user: string; accessToken: string };

/** Runs `attempt` with the server's login. A refused access token is renewed once, as it may be revoked early. */
export async function withLogin<Result>(
  { login }: MailServer,
  attempt: (credentials: Credentials | undefined) => Promise<Result>,
  isRefusal: (error: unknown) => boolean,
): Promise<Result> {
  if (!login) return attempt(undefined);
  if ('password' in login) return attempt({ user: login.user, pass: login.password });
  const accessToken = await login.tokens.current();
  try {
    return await attempt({ user: login.user, accessToken });
  } catch (error) {
    if (!isRefusal(error)) throw error;
    login.tokens.discard(accessToken);
    return attempt({ user: login.user, accessToken: await login.tokens.current() });
  }
}

/** A server's words, for an error that the agent sees: without the password, or a reply key or link that they repeat. */
export function quoteServer(words: string, { login }: MailServer): string {
  // A very short password would match ordinary words.
  const password = login && 'password' in login && login.password.length > 5 ? login.password : undefined;
  return (password ? words.replaceAll(password, '…') : words)
    .replace(/[0-9a-f]{24,}/gi, '…')
    .replace(/\s+/g, ' ')
    .trim()
    .slice(0, 300);
}
