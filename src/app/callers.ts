import { z } from 'zod';
import { storedKey, type ApiKey } from '../api/keys.ts';
import { createRateLimit } from '../api/rate-limit.ts';
import { allowedBy } from '../gate/allowed-channels.ts';
import { InvalidRequestError } from '../gate/errors.ts';
import type { LocalReviews } from '../gate/service/reviews.ts';
import { CapSetting, ListSetting } from '../gate/settings.ts';
import type { FeatureContext } from './feature.ts';

const RATE_ADVICE = 'must be a whole number of requests a minute, or 0 for no limit';

const Key = z
  .string()
  .regex(
    /^[\w.-]{1,64}:[\x21-\x7e]+$/,
    'must be name:secret, with a name of letters, digits, dots and hyphens',
  )
  .transform((text): ApiKey => ({
    name: text.slice(0, text.indexOf(':')),
    secret: text.slice(text.indexOf(':') + 1),
  }));

const Keys = ListSetting.pipe(z.array(Key).min(1, 'must list name:secret pairs')).refine(
  (keys) => new Set(keys.map(({ secret }) => secret)).size === keys.length,
  'has one secret twice',
);
const Rate = z.coerce.number(RATE_ADVICE).int(RATE_ADVICE).min(0, RATE_ADVICE);

/** The API keys and what they may do, over `/v1` and on the mail relay alike. */
export interface Callers {
  /** Absent when the service uses the key in its store. */
  configured: ApiKey[] | undefined;
  /** `HUMAN_GATE_ALLOWED_CHANNELS`. */
  patterns: string[];
  keys(): Promise<ApiKey[]>;
  mayAsk(this: void, address: string): boolean;
  /** 0 when this key's request may pass, or else the seconds until one may. */
  throttle(this: void, owner: string): number;
  reviewsOf(this: void, owner: string): LocalReviews;
}

export function readCallers({ setting, core, desk, reviewsFor }: FeatureContext): Callers {
  const configured = setting('HUMAN_GATE_API_KEYS', Keys.optional().parse);
  const patterns = setting('HUMAN_GATE_ALLOWED_CHANNELS', ListSetting.default(['slack', 'inbox']).parse);
  const perMinute = setting('HUMAN_GATE_RATE_LIMIT', Rate.default(6000).parse);
  const maxPending = setting('HUMAN_GATE_MAX_PENDING', CapSetting.default(25_000).parse);

  const listed = allowedBy(patterns, core.policy.addressRules);
  const mayAsk = (address: string): boolean =>
    listed(address) || address === core.defaults.channel || core.defaults.fallback.includes(address);

  function checkAddress(address: string): void {
    // An address that no channel knows reaches nobody, and ends as channel-unreachable like anywhere else.
    if (mayAsk(address) || !core.policy.addressRules.some((one) => one.accepts(address))) return;
    throw new InvalidRequestError(
      `This service may not send reviews to ${address}. Its operator can add it to HUMAN_GATE_ALLOWED_CHANNELS.`,
    );
  }

  return {
    configured,
    patterns,
    keys: async () => configured ?? [await storedKey(desk.records)],
    mayAsk,
    throttle: createRateLimit(perMinute, () => core.now()),
    reviewsOf: (owner) => reviewsFor({ owner, checkAddress, maxPending, streamsAttachments: true }),
  };
}
