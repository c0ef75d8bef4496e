import type { UsersInfoResponse, WebClient } from '@slack/web-api';
import { isMailbox } from '../../gate/address.ts';
import { permanentFault } from '../../gate/errors.ts';
import type { Person } from '../../gate/review/person.ts';
import { SLACK_ADDRESSES } from './address.ts';
import { cached } from './cache.ts';
import { ignoreCodes } from './faults.ts';
import { createProfiles, LISTED_TTL } from './profiles.ts';
import { pagesOf } from './web-client.ts';

const PERSON_TTL = 60_000;
/** How much of the member list is read for a large group. Slack allows 20 pages a minute. */
const DIRECTORY = { pages: 10, limit: 500 };
/** Groups are cached briefly, as leaving one ends the right to decide. This stays within 20 calls a minute. */
const GROUP_TTL = 3000;
const NOBODY = /^(users?_not_found|user_not_visible)$/;

export const isUserId = (address: string): boolean => /^[UW][A-Z0-9]+$/.test(address);

type SlackUser = NonNullable<UsersInfoResponse['user']>;

/** The app's workspace, and its organisation on Enterprise Grid. */
interface Home {
  teamId: string;
  enterpriseId: string | undefined;
}

export interface People {
  /** The app's own bot and its workspace. */
  self(): Promise<Home & { userId: string; name: string; team: string }>;
  /** The person behind a member id. `undefined` for a conversation. */
  addressee(address: string): Promise<Person | undefined>;
  /** Someone who has just acted. If Slack has no profile for them, they count as a guest. */
  actor(id: string): Promise<Person>;
  lookUp(name: string): Promise<Person[]>;
  fullMembers(channel: string, enough: number): Promise<Person[]>;
}

/** @param speed 1 for Slack's own rate limits. */
export function createPeople(web: WebClient, speed: number): People {
  const identify = cached(Infinity, async () => {
    const {
      user_id: userId = '',
      user: name = '',
      team_id: teamId = '',
      team = '',
      enterprise_id: enterpriseId,
    } = await web.auth.test();
    return { userId, name, teamId, team, enterpriseId };
  });
  const self: People['self'] = () => identify('');

  async function profileOf(asking: Promise<{ user?: SlackUser }>): Promise<Person | undefined> {
    const [found, home] = await Promise.all([asking.catch(ignoreCodes(NOBODY)), self()]);
    return personOf(found?.user, home);
  }

  async function* directory(): AsyncGenerator<[string, Person | undefined]> {
    const home = await self();
    let pages = 0;
    for await (const { members = [] } of pagesOf((page) =>
      web.users.list({ ...page, limit: DIRECTORY.limit }),
    )) {
      for (const user of members) yield [user.id ?? '', personOf(user, home)];
      if (++pages === DIRECTORY.pages) return;
    }
  }

  const byId = cached(PERSON_TTL, (user) => profileOf(web.users.info({ user })));
  const byEmail = cached(PERSON_TTL, (email) => profileOf(web.users.lookupByEmail({ email })));
  const profiles = createProfiles({ one: byId, directory }, speed);
  const listed = cached(LISTED_TTL, async (id) => (await profiles([id]))[0]);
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

  async function idsBehind(name: string): Promise<string[]> {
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
      const people = isMailbox(name) ? [await byEmail(name)] : await profiles(await idsBehind(name));
      return people.filter((person) => person !== undefined);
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

/** On Enterprise Grid a colleague's `team_id` may name a sibling workspace, or be absent. */
function isColleague(user: SlackUser, { teamId, enterpriseId }: Home): boolean {
  const { enterprise_id: organisation, teams = [] } = user.enterprise_user ?? {};
  if (user.is_stranger) return false;
  return (
    user.team_id === teamId || teams.includes(teamId) || (!!enterpriseId && organisation === enterpriseId)
  );
}

function personOf(user: SlackUser | undefined, home: Home): Person | undefined {
  if (!user || user.deleted) return undefined;
  const { id = '', profile } = user;
  const ours = isColleague(user, home);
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
