import { el, type Child } from '../markup.ts';
import { toEmoji } from '../slack/text/characters.ts';
import type { Post } from '../slack/workspace.ts';
import type { Visit } from './visit.ts';

const OFFERED = ['white_check_mark', '+1', '-1', 'x', 'eyes', 'tada'];

const emojiOf = (name: string): string => toEmoji(`:${name}:`);

/** A press on one adds or removes the visitor's own. */
export function renderReactions({ directory, user }: Visit, { raw }: Post): Child {
  const chips = raw.reactions?.map(({ name, users, count }) => {
    const who = users.map((id) => directory.user(id).realName).join(', ');
    const label = `${who} reacted with :${name}:`;
    const pressed = String(users.includes(user.id));
    return el(
      'button.reaction',
      { 'data-reaction': name, 'aria-pressed': pressed, 'aria-label': label, title: label },
      `${emojiOf(name)} ${count}`,
    );
  });
  return chips && el('div.reactions', chips);
}

export function reactionPicker(): Child {
  return OFFERED.map((name) => {
    const label = `React with :${name}:`;
    return el('button', { 'data-reaction': name, 'aria-label': label, title: label }, emojiOf(name));
  });
}
