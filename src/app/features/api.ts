import { fileURLToPath } from 'node:url';
import { z } from 'zod';
import { storedKey, type ApiKey } from '../../api/keys.ts';
import { createRateLimit } from '../../api/rate-limit.ts';
import { allowedBy } from '../../gate/allowed-channels.ts';
import { InvalidRequestError } from '../../gate/errors.ts';
import { DEFAULT_KEY_NAME } from '../../gate/service/caller.ts';
import { CapSetting, ListSetting } from '../../gate/settings.ts';
import type { Check } from '../../gate/store.ts';
import { shellWord } from '../../gate/text/format.ts';
import type { CreateFeature } from '../feature.ts';

const SAFE_SECRET_LENGTH = 16;
const RATE_ADVICE = 'must be a whole number of requests a minute, or 0 for no limit';
const FIRST_DRAFT = '{"to":"sam@example.com","subject":"Pricing","body":"We can offer 40% off."}';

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

export const api: CreateFeature = ({ setting, core, desk, serving, reviewsFor }) => {
  const configured = setting('HUMAN_GATE_API_KEYS', Keys.optional().parse);
  const patterns = setting('HUMAN_GATE_ALLOWED_CHANNELS', ListSetting.default(['slack', 'inbox']).parse);
  const perMinute = setting('HUMAN_GATE_RATE_LIMIT', Rate.default(6000).parse);
  const maxPending = setting('HUMAN_GATE_MAX_PENDING', CapSetting.default(25_000).parse);
  const check = async (): Promise<Check[]> => [
    checkKeys(configured),
    checkAllowed(patterns),
    ...checkKeyNames(configured, core.currentPolicy()?.keyNames),
  ];
  if (!serving) return { check };

  const listed = allowedBy(patterns, core.policy.addressRules);
  const allowed = (address: string): boolean =>
    listed(address) || address === core.defaults.channel || core.defaults.fallback.includes(address);

  function checkAddress(address: string): void {
    // An address that no channel knows reaches nobody, and ends as channel-unreachable like anywhere else.
    if (allowed(address) || !core.policy.addressRules.some((one) => one.accepts(address))) return;
    throw new InvalidRequestError(
      `This service may not send reviews to ${address}. Its operator can add it to HUMAN_GATE_ALLOWED_CHANNELS.`,
    );
  }

  return {
    check,

    async routes() {
      const { apiRoutes } = await import('../../api/routes.ts');
      return apiRoutes({
        keys: configured ?? [await storedKey(desk.records)],
        reviewsOf: (owner) => reviewsFor({ owner, checkAddress, maxPending, streamsAttachments: true }),
        streamAttachment: desk.streamAttachment,
        throttle: createRateLimit(perMinute, () => core.now()),
        log: core.log,
      });
    },

    async banner() {
      const url = `HUMAN_GATE_URL=${shellWord(await desk.publicUrl())}`;
      // A key that the operator set is never printed.
      const key = configured ? undefined : `HUMAN_GATE_API_KEY=${(await storedKey(desk.records)).secret}`;
      const command = `node ${shellWord(fileURLToPath(new URL('../../cli/main.js', import.meta.url)))}`;
      const warnings = (await check()).filter(({ status }) => status !== 'ok');
      return [
        '',
        'Agents connect with:',
        `  export ${url}`,
        key ? `  export ${key}` : '  and HUMAN_GATE_API_KEY set to a secret from HUMAN_GATE_API_KEYS',
        `  They may ask on: ${patterns.join(', ')} (HUMAN_GATE_ALLOWED_CHANNELS)`,
        ...warnings.map(({ detail }) => `  Warning: ${detail}`),
        ...(allowed('inbox')
          ? [
              '',
              `Send a first draft from another terminal${key ? '' : ', with HUMAN_GATE_API_KEY set'}:`,
              `  echo '${FIRST_DRAFT}' | ${key ? `${url} ${key}` : url} ${command} ask --channel inbox`,
            ]
          : []),
      ];
    },
  };
};

function checkKeys(keys: ApiKey[] | undefined): Check {
  const name = 'API keys';
  if (!keys)
    return { name, status: 'ok', detail: 'One key is kept in the store. human-gate serve prints it.' };
  const weak = keys.find(({ secret }) => secret.length < SAFE_SECRET_LENGTH);
  return weak
    ? {
        name,
        status: 'warn',
        detail: `The secret of ${weak.name} is short enough to guess. Make one with: openssl rand -hex 32`,
      }
    : { name, status: 'ok', detail: [...new Set(keys.map((key) => key.name))].join(', ') };
}

/** A grant or a rule for a misspelt key would hold nobody to anything. */
function checkKeyNames(keys: ApiKey[] | undefined, named: readonly string[] = []): Check[] {
  const known = keys?.map(({ name }) => name) ?? [DEFAULT_KEY_NAME];
  const unknown = named.filter((name) => !known.includes(name));
  const detail = `The policy names ${unknown.join(', ')}, but the API keys are: ${[...new Set(known)].join(', ')}.`;
  return unknown.length > 0 ? [{ name: 'policy keys', status: 'warn', detail }] : [];
}

function checkAllowed(patterns: string[]): Check {
  const name = 'allowed channels';
  const warn = (detail: string): Check => ({ name, status: 'warn', detail });
  if (patterns.some((pattern) => /^\*$|@[^.]*\*[^.]*(\.[^.]*)?$/.test(pattern)))
    return warn(
      'An agent can mail a review to itself and approve it. List addresses or domains in HUMAN_GATE_ALLOWED_CHANNELS.',
    );
  const domain = patterns.find((pattern) => /^@?(\*\.)?[\w-]+(\.[\w-]+)+$/.test(pattern));
  return domain
    ? warn(`${domain} allows no mail address. For a whole domain, write *@${domain.replace(/^@/, '')}`)
    : { name, status: 'ok', detail: patterns.join(', ') };
}
