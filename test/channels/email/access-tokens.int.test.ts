import { expect, test } from 'vitest';
import { createAccessTokens } from '../../../src/channels/email/access-tokens.ts';
import { startTokenServer } from './token-server.ts';

test('a token is shared until it nears its end, and a rotated refresh token is used next', async () => {
  const { tokenUrl, requests } = await startTokenServer(
    { access_token: 'brief', expires_in: 30, refresh_token: 'second' },
    { access_token: 'lasting', expires_in: '3599' },
  );
  const tokens = createAccessTokens({ tokenUrl, clientId: 'app', refreshToken: 'first' });

  expect(await Promise.all([tokens.current(), tokens.current()])).toEqual(['brief', 'brief']);
  expect([await tokens.current(), await tokens.current()]).toEqual(['lasting', 'lasting']);
  expect(requests.map((request) => request.refresh_token)).toEqual(['first', 'second']);
});

test('with no refresh token the client logs in as itself', async () => {
  const { tokenUrl, requests } = await startTokenServer({ access_token: 'a' });
  await createAccessTokens({ tokenUrl, clientId: 'app', clientSecret: 's', scope: 'mail' }).current();
  expect(requests).toEqual([
    { grant_type: 'client_credentials', client_id: 'app', client_secret: 's', scope: 'mail' },
  ]);
});

test('an outage is worth a retry, and a revoked grant is not', async () => {
  const { tokenUrl } = await startTokenServer({ status: 503 }, { status: 400, error: 'invalid_grant' });
  const tokens = createAccessTokens({ tokenUrl, clientId: 'app', refreshToken: 'old' });

  await expect(tokens.current()).rejects.toMatchObject({ permanent: false });
  await expect(tokens.current()).rejects.toMatchObject({
    permanent: true,
    message: expect.stringContaining('invalid_grant'),
  });
});
