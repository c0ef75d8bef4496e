import { APP } from './settings.ts';

export interface NewUser {
  /** The handle, such as `ana`. */
  name: string;
  id?: string;
  realName?: string;
  /** Defaults to `<name>@acme.example`. `null` leaves the profile without one. */
  email?: string | null;
  /**
   * An `outsider` belongs to another workspace and shares a channel through Slack Connect. With `grid`, a `sibling` is a
   * full member of another of the organisation's workspaces.
   */
  kind?: 'member' | 'guest' | 'sibling' | 'outsider' | 'bot';
  deleted?: boolean;
  timeZone?: string;
  /** Channels to join. Defaults to `outreach-review`. */
  channels?: string[];
}

export interface User extends Required<Omit<NewUser, 'channels' | 'email'>> {
  email: string | undefined;
  teamId: string;
}

export interface NewChannel {
  name: string;
  id?: string;
  private?: boolean;
  archived?: boolean;
  /** Whether the app's bot has been invited. Defaults to true. */
  bot?: boolean;
  /** Names or ids. Defaults to every full member. */
  members?: string[];
}

export interface Channel {
  readonly id: string;
  name: string;
  readonly kind: 'public' | 'private' | 'im' | 'mpim';
  archived: boolean;
  /** User ids, the bot's among them once it is invited. */
  readonly members: Set<string>;
}

export interface Group {
  readonly id: string;
  handle: string;
  /** User ids. */
  members: string[];
}

/** Who and what is in the workspace. Look-ups take an id, or a name with or without its `@` or `#`. */
export interface Directory {
  users: User[];
  channels: Channel[];
  groups: Group[];
  user(nameOrId: string): User;
  channel(nameOrId: string): Channel;
  /** The direct conversation of these users with the bot, opened on first use. */
  direct(userIds: string[]): Channel;
  addUser(user: NewUser): User;
  addChannel(channel: NewChannel): Channel;
  addGroup(handle: string, members: string[]): Group;
}

export const REVIEW_CHANNEL = 'outreach-review';

export function lookUp<Entry extends User | Channel>(entries: Entry[], nameOrId: string): Entry | undefined {
  const name = nameOrId.replace(/^[@#]/, '');
  return entries.find((entry) => entry.id === nameOrId || entry.name === name);
}

export function createDirectory(): Directory {
  const users: User[] = [];
  const channels: Channel[] = [];
  const groups: Group[] = [];
  const ids = new Set<string>();

  /** Ids follow from names, so that they are the same in every run. */
  function newId(prefix: string, name: string, wanted?: string): string {
    const letters = name.toUpperCase().replaceAll(/[^A-Z0-9]/g, '');
    let id = wanted ?? `${prefix}0${letters.slice(0, 9).padEnd(9, '0')}`;
    for (let n = 1; ids.has(id); n++) id = `${id.slice(0, 7)}${String(n).padStart(4, '0')}`;
    ids.add(id);
    return id;
  }

  const directory: Directory = {
    users,
    channels,
    groups,
    user: (nameOrId) => required('user', users, nameOrId),
    channel: (nameOrId) => required('channel', channels, nameOrId),
    direct(userIds) {
      const name = `dm:${userIds.toSorted().join(',')}`;
      const open = lookUp(channels, name);
      if (open) return open;
      const kind = userIds.length > 1 ? 'mpim' : 'im';
      const id = newId(kind === 'im' ? 'D' : 'G', userIds.map((userId) => userId.slice(2)).join(''));
      return added(channels, { id, name, kind, archived: false, members: new Set([...userIds, APP.userId]) });
    },
    addUser({ name, kind = 'member', email = `${name}@acme.example`, ...rest }) {
      const joined = (rest.channels ?? [REVIEW_CHANNEL]).map(directory.channel);
      const user = added(users, {
        id: newId('U', name, rest.id),
        name,
        kind,
        realName: rest.realName ?? name.charAt(0).toUpperCase() + name.slice(1),
        email: kind === 'bot' ? undefined : (email ?? undefined),
        deleted: rest.deleted ?? false,
        timeZone: rest.timeZone ?? 'Europe/London',
        teamId: kind === 'outsider' ? 'T0OUTSIDE' : kind === 'sibling' ? 'T0SIBLING' : APP.teamId,
      });
      for (const channel of joined) channel.members.add(user.id);
      return user;
    },
    addChannel({ name, id, archived = false, bot = true, members, ...rest }) {
      const people = members?.map(directory.user) ?? users.filter(({ kind }) => kind === 'member');
      return added(channels, {
        id: newId('C', name, id),
        name: name.replace(/^#/, ''),
        kind: rest.private ? 'private' : 'public',
        archived,
        members: new Set([...people.map((user) => user.id), ...(bot ? [APP.userId] : [])]),
      });
    },
    addGroup(handle, members) {
      const group = {
        id: newId('S', handle),
        handle,
        members: members.map((name) => directory.user(name).id),
      };
      groups.push(group);
      return group;
    },
  };
  return directory;
}

function required<Entry extends User | Channel>(kind: string, entries: Entry[], key: string): Entry {
  const entry = lookUp(entries, key);
  if (entry) return entry;
  throw new Error(
    `The sandbox has no ${kind} "${key}". It has: ${entries.map(({ name }) => name).join(', ')}.`,
  );
}

function added<Entry extends User | Channel>(entries: Entry[], entry: Entry): Entry {
  if (lookUp(entries, entry.name)) throw new Error(`The sandbox already has "${entry.name}".`);
  entries.push(entry);
  return entry;
}
