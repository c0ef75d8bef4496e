export const EVENTS_PATH = '/slack/events';

/** Each scope of the bot, and what needs it. */
export const BOT_SCOPES = {
  'chat:write': 'cards and private answers',
  'channels:history': 'thread replies in public channels',
  'groups:history': 'thread replies in private channels',
  'im:history': 'thread replies in direct messages',
  'im:write': 'reviews by direct message',
  'channels:read': '#name and the members of public channels',
  'groups:read': '#name and the members of private channels',
  'users:read': 'telling members from guests and bots',
  'users:read.email': 'approvers named by address',
  'usergroups:read': 'user groups as approvers',
  commands: '/gate',
  'files:write': 'attachments and very long drafts',
};

/** An app that was installed without these keeps working. */
export const OPTIONAL_SCOPES = {
  'reactions:read': 'answering a 👍 or 👎 on a card at once, with the reaction_added event',
  'reactions:write': 'acknowledging a reply with a reaction instead of a private message',
};

/** With a `requestUrl` Slack sends signed HTTP there. Without one the app uses Socket Mode. */
export function manifestOf(name: string, requestUrl: string | undefined): object {
  const overHttp = requestUrl && { request_url: requestUrl };
  const botName =
    name
      .toLowerCase()
      .match(/[a-z0-9._]+/g)
      ?.join('-') ?? 'human-gate';
  return {
    display_information: {
      name,
      description: 'Approve, edit or reject what AI agents are about to do.',
      background_color: '#14532d',
    },
    features: {
      bot_user: { display_name: botName, always_online: true },
      app_home: { home_tab_enabled: true, messages_tab_enabled: true, messages_tab_read_only_enabled: false },
      slash_commands: [
        {
          command: '/gate',
          description: 'List the reviews that are waiting',
          should_escape: false,
          ...(requestUrl && { url: requestUrl }),
        },
      ],
    },
    oauth_config: { scopes: { bot: Object.keys({ ...BOT_SCOPES, ...OPTIONAL_SCOPES }) } },
    settings: {
      socket_mode_enabled: !requestUrl,
      interactivity: { is_enabled: true, ...overHttp },
      event_subscriptions: {
        ...overHttp,
        bot_events: ['message.channels', 'message.groups', 'message.im', 'reaction_added', 'app_home_opened'],
      },
      token_rotation_enabled: false,
    },
  };
}

/** Opens Slack's "create an app" dialog with the manifest filled in. */
export function creationLink(manifest: object): string {
  return `https://api.slack.com/apps?new_app=1&manifest_json=${encodeURIComponent(JSON.stringify(manifest))}`;
}
