import type { User } from './directory.ts';
import { APP } from './settings.ts';
import { emojiNamed, toShortcodes } from './text/characters.ts';
import type { Post, RawReaction, Workspace } from './workspace.ts';

const ALIASES = new Map([
  ['thumbsup', '+1'],
  ['thumbsdown', '-1'],
]);

/** The name that Slack reports for a reaction, such as `+1::skin-tone-3`, or `undefined` for an unknown emoji. */
export function reactionName(name: string): string | undefined {
  const [, base = '', tone = ''] = /^([^:]+)(::skin-tone-[2-6])?$/.exec(name) ?? [];
  return emojiNamed(base) && `${ALIASES.get(base) ?? base}${tone}`;
}

/** A person may give the emoji itself, or its name with or without colons. */
export function pickedReaction(emoji: string): string {
  const name = reactionName(toShortcodes(emoji.trim()).replaceAll(/^:|:$/g, ''));
  if (!name) throw new Error(`"${emoji}" is not an emoji.`);
  return name;
}

export function reactorsOf({ raw }: Post, name: string): string[] {
  return raw.reactions?.find((reaction) => reaction.name === name)?.users ?? [];
}

/** Adds or removes one user's reaction. Returns false, and sends no event, if that changes nothing. */
export function setReaction(
  workspace: Workspace,
  post: Post,
  user: User,
  name: string,
  on: boolean,
): boolean {
  const before = reactorsOf(post, name);
  if (before.includes(user.id) === on) return false;
  const users = on ? [...before, user.id] : before.filter((id) => id !== user.id);
  const { reactions = [], ...raw } = post.raw;
  const byName = new Map<string, RawReaction>(reactions.map((reaction) => [reaction.name, reaction]));
  byName.set(name, { name, users, count: users.length });
  const left = [...byName.values()].filter(({ count }) => count > 0);
  post.raw = { ...raw, ...(left.length > 0 && { reactions: left }) };

  const { channel } = post;
  workspace.changes.announce();
  if (channel.members.has(APP.userId) && workspace.scopes.has('reactions:read')) {
    const event = {
      type: on ? 'reaction_added' : 'reaction_removed',
      user: user.id,
      reaction: name,
      item: { type: 'message', channel: channel.id, ts: raw.ts },
      item_user: raw.user,
      event_ts: workspace.nextTs(),
    };
    workspace.emit(event, channel);
  }
  return true;
}
