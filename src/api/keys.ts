import { createHash, timingSafeEqual } from 'node:crypto';
import { DEFAULT_KEY_NAME } from '../gate/service/caller.ts';
import { sharedValue } from '../gate/shared-values.ts';
import type { Records } from '../gate/store.ts';

export interface ApiKey {
  /** Owns the reviews. Two secrets may share a name, which is how a key is rotated. */
  name: string;
  secret: string;
}

const digest = (text: string): Buffer => createHash('sha256').update(text).digest();

/** The generated key of a service with none configured. Every process on the store shares it. */
export async function storedKey(records: Records): Promise<ApiKey> {
  return { name: DEFAULT_KEY_NAME, secret: await sharedValue(records, 'api-key') };
}

/** The key that has this secret. Secrets are compared in constant time. */
export function keyWithSecret(keys: ApiKey[], offered: string): ApiKey | undefined {
  const hash = digest(offered);
  return keys.filter(({ secret }) => timingSafeEqual(digest(secret), hash))[0];
}

/** The key whose secret is in this `Authorization` header. */
export function findKey(keys: ApiKey[], authorization: string | undefined): ApiKey | undefined {
  const offered = /^Bearer +(\S+)$/i.exec(authorization ?? '')?.[1];
  return offered === undefined ? undefined : keyWithSecret(keys, offered);
}
