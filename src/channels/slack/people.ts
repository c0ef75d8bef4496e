import type { UsersInfoResponse, WebClient } from '@slack/web-api';
import { isMailbox } from '../../gate/address.ts';
import { permanentFault } from '../../gate/errors.ts';
import type { Person } from '../../gate/review/person.ts';
import { SLACK_ADDRESSES } from './address.ts';
import { cached } from './cache.ts';
import { ignoreCodes } from './faults.ts';
import { pagesOf } from './web-client.ts';

const PERSON_TTL = 60_000;
/** Members of a list are cached longer, so that a list too big for one minute's rate limit completes over retries. */
const LISTED_TTL = 15 * 60_000;
/** Groups are cached briefly, as leaving one ends the right to decide. This stays within 20 calls a minute. */
const GROUP_TTL = 3000;
const NOBODY = /^(users?_not_found|user_not_visible)$/;

export const isUserId = (address: string): boolean => /^[UW][A-Z0-9]+$/.test(address);

export interface People {
  /** The app's own bot and its workspace. */
  self(): Promise<{ userId: string; name: string; teamId: string; team: string }>;
  /** The person behind a member id. `undefined` for a conversation. */
  addressee(address: string): Promise<Person | undefined>;
  /** Someone who has just acted. If Slack has no profile for them, they count as a guest. */
  actor(id: string): Promise<Person>;
  lookUp(name: string): Promise<Person[]>;
  fullMembers(channel: string, enough: number): Promise<Person[]>;
}

export function createPeople(web: WebClient): People {
  const identify = cached(Infinity, async () => {
    const { user_id: userId = '', user: name = '', team_id: teamId = '', team = '' } = await web.auth.test();
    return { userId, name, teamId, team };
  });
  const self: People['self'] = () => identify('');

  const byId = cached(PERSON_TTL, async (user) => {
    const [found, { teamId }] = await Promise.all([
      web.users.info({ user }).catch(ignoreCodes(NOBODY)),
      self(),
    ]);
    return found?.user && !found.user.deleted ? personOf(found.user, teamId) : undefined;
  });
  const listed = cached(LISTED_TTL, byId);
  const idByEmail = cached(
    PERSON_TTL,
    async (email) => (await web.users.lookupByEmail({ email }).catch(ignoreCodes(NOBODY)))?.user?.id,
  );
  const groupByHandle = cached(PERSON_TTL, async (handle) => {
    const { usergroups = [] } = await web.usergroups.list();
    return usergroups.find((group) => `@${group.handle?.toLowerCase()}` === handle)?.id;
  });
  const groupMembers = cached(GROUP_TTL, async (name) => {
    const usergroup = name.startsWith('@') ? await groupByHandle(name) : name;
    const found =
      usergroup && (await web.usergroups.users.list({ usergroup }).catch(ignoreCodes(/^no_such_subteam$/)));
    if (found) return found.users ?? [];
    const advice = 'Name a person by their member id or their address.';
    throw permanentFault(`Slack has no user group ${name}. ${advice}`);
  });

  async function idsBehind(name: string): Promise<(string | undefined)[]> {
    if (isMailbox(name)) return [await idByEmail(name)];
    if (!SLACK_ADDRESSES.accepts(name)) return [];
    return SLACK_ADDRESSES.addressKind(name) === 'group' ? groupMembers(name) : [name].filter(isUserId);
  }

  return {
    self,
    async addressee(address) {
      if (!isUserId(address)) return undefined;
      const person = await byId(address);
      if (person && person.standing !== 'bot') return person;
      throw permanentFault(`${address} is not an active person in this workspace. Check the member id.`);
    },
    actor: async (id) => (await byId(id)) ?? { id, name: id, channel: 'slack', standing: 'guest' },

    async lookUp(name) {
      const ids = (await idsBehind(name)).filter((id) => id !== undefined);
      return (await Promise.all(ids.map(ids.length > 1 ? listed : byId))).filter(
        (person) => person !== undefined,
      );
    },

    async fullMembers(channel, enough) {
      const found: Person[] = [];
      for await (const { members = [] } of pagesOf((page) =>
        web.conversations.members({ channel, ...page }),
      )) {
        for (const id of members) {
          const person = await listed(id);
          if (person?.standing === 'member' && found.push(person) >= enough) return found;
        }
      }
      return found;
    },
  };
}

function personOf(user: NonNullable<UsersInfoResponse['user']>, teamId: string): Person {
  const { id = '', profile } = user;
  const ours =
    !user.is_stranger && (user.team_id === teamId || user.enterprise_user?.teams?.includes(teamId));
  const guest = !ours || user.is_restricted || user.is_ultra_restricted;
  return {
    id,
    name: profile?.real_name || user.real_name || profile?.display_name || user.name || id,
    channel: 'slack',
    // An external user's email is not trusted: their organisation can set it to anything.
    ...(ours && profile?.email && { email: profile.email.toLowerCase() }),
    standing: user.is_bot || id === 'USLACKBOT' ? 'bot' : guest ? 'guest' : 'member',
  };
}
