import { z } from 'zod';
import { DeliveryFault, messageOf } from '../../gate/errors.ts';

interface OAuthClient {
  tokenUrl: string;
  clientId: string;
  clientSecret?: string | undefined;
  /** Without a refresh token, the client credentials grant is used. */
  refreshToken?: string | undefined;
  scope?: string | undefined;
}

export interface AccessTokens {
  /** @throws {DeliveryFault} */
  current(): Promise<string>;
  discard(token: string): void;
}

const Grant = z.object({
  access_token: z.string().min(1),
  expires_in: z.coerce.number().default(3600),
  refresh_token: z.string().optional(),
});
const Refusal = z.object({ error: z.string(), error_description: z.string().optional() });

const RENEW_EARLY_MS = 60_000;

async function requestGrant(client: OAuthClient): Promise<z.infer<typeof Grant>> {
  const form = Object.entries({
    grant_type: client.refreshToken ? 'refresh_token' : 'client_credentials',
    client_id: client.clientId,
    client_secret: client.clientSecret,
    refresh_token: client.refreshToken,
    scope: client.scope,
  }).filter((entry): entry is [string, string] => entry[1] !== undefined);

  const response = await fetch(client.tokenUrl, {
    method: 'POST',
    body: new URLSearchParams(form),
    redirect: 'manual',
    signal: AbortSignal.timeout(15_000),
  }).catch((cause: unknown) => {
    throw new DeliveryFault(`MAIL_OAUTH_TOKEN_URL did not answer: ${messageOf(cause)}.`, {
      cause,
    });
  });
  const answer: unknown = await response.json().catch(() => undefined);
  const grant = Grant.safeParse(answer).data;
  if (response.ok && grant) return grant;

  const refusal = Refusal.safeParse(answer).data;
  const said = [refusal?.error, refusal?.error_description?.split(/[\r\n]/)[0]?.slice(0, 200)].filter(
    Boolean,
  );
  throw new DeliveryFault(
    `No OAuth2 access token was given (${said.join(': ') || `HTTP ${response.status}`}). Check the MAIL_OAUTH_ settings.`,
    { permanent: response.status !== 429 && response.status < 500 },
  );
}

/** Access tokens for SMTP and IMAP, renewed before they expire. Concurrent callers share one request. */
export function createAccessTokens(client: OAuthClient): AccessTokens {
  let { refreshToken } = client;
  let held: { token: string; until: number } | undefined;
  let renewal: Promise<string> | undefined;

  async function renew(): Promise<string> {
    const grant = await requestGrant({ ...client, refreshToken });
    if (refreshToken) refreshToken = grant.refresh_token ?? refreshToken;
    held = { token: grant.access_token, until: Date.now() + grant.expires_in * 1000 - RENEW_EARLY_MS };
    return held.token;
  }

  return {
    async current() {
      if (held && Date.now() < held.until) return held.token;
      return (renewal ??= renew().finally(() => (renewal = undefined)));
    },
    discard(token) {
      if (held?.token === token) held = undefined;
    },
  };
}
