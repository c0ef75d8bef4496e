import type { AccessTokens } from './access-tokens.ts';

/** An SMTP or IMAP server, and how to log in to it. */
export interface MailServer {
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
