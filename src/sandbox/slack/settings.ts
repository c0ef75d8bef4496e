/** Slack's clocks. Tests on a busy machine stretch the first two and speed up the rate limits. */
export type Timing = typeof SLACK_TIMING;
export const SLACK_TIMING = {
  /** How long the app has to acknowledge a click, a submission, a command or an event. */
  ackMs: 3000,
  /** How long a `trigger_id` lasts. */
  triggerMs: 3000,
  /** How much faster than Slack's the rate limits refill. `Infinity` turns them off. */
  rateLimitSpeed: 1,
  /** How long a method refuses every call once its tier is used up. `rateLimitSpeed` shortens this too. */
  retryAfterMs: 30_000,
  /** How many posts one channel takes at once before it is held to one a second. */
  postBurst: 5,
  /** The wait before each retry of an unacknowledged event. */
  eventRetryMs: [0, 60_000, 300_000],
  /** How long a `response_url` lasts. */
  responseUrlMs: 1_800_000,
  /** The time between pings on a new socket. */
  pingMs: 10_000,
};

/** Behaviour that Slack does not document. A careful app works with each switch either way. */
export type Quirks = typeof LIKELY_QUIRKS;
export const LIKELY_QUIRKS = {
  /** Text inputs come back with CRLF line ends. */
  inputCrlf: false,
  /** Text inputs come back without leading and trailing white space. */
  inputTrimmed: false,
  /** Text inputs come back with emoji as shortcodes. */
  inputShortcodes: false,
  /** Text inputs come back with `&`, `<` and `>` as entities. */
  inputEntities: false,
  /** The four switches above also apply to `initial_value` in a view that comes back. */
  initialValueRespelt: false,
  /** An empty text input comes back as `null` rather than as an empty string. */
  emptyInputNull: true,
  /** An untouched input that `views.update` added comes back empty, whatever it showed. */
  updatedInputNull: false,
  /** An `initial_value` over 3000 characters, or over its `max_length`, is refused. */
  initialValueCapped: true,
  /** A text input without `max_length` cannot be submitted with over 3000 characters. */
  typedTextCapped: true,
  /** Bare domains and mail addresses in a message's `text` come back as links. URLs always do. */
  messageLinks: true,
  /** Emoji in a message's `text` come back as shortcodes. */
  messageShortcodes: true,
  /** `plain_text` shows `&amp;`, `&lt;` and `&gt;` as the characters. */
  plainTextEntities: true,
  /** `plain_text` links URLs, decodes entities and lets `<…>` mentions notify. */
  plainTextLive: false,
  /** `rich_text` shows `&amp;`, `&lt;` and `&gt;` as the characters. */
  richTextEntities: false,
  /** Updating a message that has `rich_text` to one that has none fails with `block_mismatch`. */
  blockMismatch: false,
  /** The most text that all blocks of one message may hold, else `msg_blocks_too_long`. */
  maxBlockText: 11_000,
  /** The most JSON that message metadata may hold, else `metadata_too_large`. */
  maxMetadata: 4000,
  /** A post of over 4000 characters without blocks becomes several messages. */
  splitLongText: false,
  /** An answer to a `response_url` replaces the clicked message unless it says `replace_original: false`. */
  respondReplaces: true,
  /** `chat.update` causes a `message_changed` event. */
  updateEvents: true,
  /** A new message with a link that Slack previews causes a `message_changed` event, though nobody edited it. */
  unfurlEvents: false,
  /** History and replies allow one call a minute and 15 messages, as for apps sold outside the Marketplace. */
  restrictedHistory: false,
  /** The most items on one page of any list, whatever `limit` asks for. */
  maxPageSize: 1000,
  /** The largest file that the workspace takes, else `file_upload_size_restricted`. */
  maxFileBytes: 1_000_000_000,
};

const BOT_SCOPES = [
  'chat:write',
  'channels:history',
  'groups:history',
  'im:history',
  'im:write',
  'channels:read',
  'groups:read',
  'users:read',
  'users:read.email',
  'usergroups:read',
  'commands',
  'files:write',
  'reactions:read',
  'reactions:write',
];

export interface SlackOptions {
  /** How clicks and events reach the app: Socket Mode (the default) or signed HTTP. */
  mode?: 'socket' | 'http' | undefined;
  /** Where signed HTTP goes. It can be set later, as `slack.requestUrl`. */
  requestUrl?: string | undefined;
  /** The bot token's scopes. */
  scopes?: string[] | undefined;
  /** Scopes to leave out, as for an app that was installed before it asked for them. */
  withoutScopes?: string[] | undefined;
  /** Makes the workspace one of an Enterprise Grid organisation's. */
  grid?: boolean | undefined;
  timing?: Partial<Timing> | undefined;
  quirks?: Partial<Quirks> | undefined;
}

export function grantedScopes({ scopes = BOT_SCOPES, withoutScopes = [] }: SlackOptions): Set<string> {
  const unknown = withoutScopes.find((scope) => !scopes.includes(scope));
  if (unknown !== undefined)
    throw new TypeError(`The scope "${unknown}" is not one of: ${scopes.join(', ')}.`);
  return new Set(scopes.filter((scope) => !withoutScopes.includes(scope)));
}

/** A misspelt switch is an error: ignoring it would let a test pass without testing anything. */
export function withOverrides<Settings extends object>(
  name: string,
  defaults: Settings,
  overrides: Partial<Settings> = {},
): Settings {
  const given = Object.entries(overrides).filter(([, value]) => value !== undefined);
  for (const [key, value] of given) {
    const type = typeof defaults[key as keyof Settings];
    if (type === 'undefined')
      throw new TypeError(`${name}.${key} is not one of: ${Object.keys(defaults).join(', ')}.`);
    if (typeof value !== type) throw new TypeError(`${name}.${key} has to be of type ${type}.`);
  }
  return { ...structuredClone(defaults), ...Object.fromEntries(given) };
}

/** Fixed, so that settings pasted into a file still work after a restart. */
export const APP = {
  id: 'A0SANDBOX',
  teamId: 'T0SANDBOX',
  enterpriseId: 'E0SANDBOX',
  teamName: 'Acme',
  domain: 'acme-sandbox',
  botId: 'B0HUMANGATE',
  userId: 'U0HUMANGATE',
  botToken: 'xoxb-sandbox',
  appToken: 'xapp-sandbox',
  signingSecret: 'sandbox-signing-secret',
} as const;
