import type { User } from '../directory.ts';
import { botIdOf } from '../posts.ts';
import { refuse } from '../refusal.ts';
import { APP } from '../settings.ts';
import type { Workspace } from '../workspace.ts';
import { flag, page, required, TIER, userById, type Answer, type Method } from './method.ts';

function rawUser({ scopes, grid }: Workspace, user: User): Answer {
  return {
    id: user.id,
    team_id: user.teamId,
    name: user.name,
    real_name: user.realName,
    deleted: user.deleted,
    tz: user.timeZone,
    is_bot: user.kind === 'bot',
    is_app_user: false,
    is_restricted: user.kind === 'guest',
    is_ultra_restricted: false,
    ...(grid && {
      enterprise_user: {
        id: user.id,
        enterprise_id: user.kind === 'outsider' ? 'E0OUTSIDE' : APP.enterpriseId,
        teams: [user.teamId],
      },
    }),
    profile: {
      real_name: user.realName,
      display_name: user.name,
      team: user.teamId,
      ...(user.kind === 'bot' && { bot_id: botIdOf(user) }),
      ...(scopes.has('users:read.email') && user.kind !== 'outsider' && { email: user.email }),
    },
  };
}

function ownUsers({ directory }: Workspace): User[] {
  return directory.users.filter((user) => user.teamId === APP.teamId);
}

export const USERS: Record<string, Method> = {
  'auth.test': {
    rate: TIER.special,
    run: (_args, workspace) => ({
      url: `${workspace.origin}/`,
      team: APP.teamName,
      team_id: APP.teamId,
      user: userById(workspace, APP.userId).name,
      user_id: APP.userId,
      bot_id: APP.botId,
      ...(workspace.grid && { enterprise_id: APP.enterpriseId }),
      is_enterprise_install: false,
    }),
  },
  'users.info': {
    scope: 'users:read',
    rate: TIER[4],
    run: (args, workspace) => ({ user: rawUser(workspace, userById(workspace, required(args, 'user'))) }),
  },
  'users.list': {
    scope: 'users:read',
    rate: TIER[2],
    run(args, workspace) {
      const members = ownUsers(workspace).map((user) => rawUser(workspace, user));
      return page('members', members, args, workspace.quirks.maxPageSize);
    },
  },
  'users.lookupByEmail': {
    scope: 'users:read.email',
    rate: TIER[3],
    run(args, workspace) {
      const email = required(args, 'email').toLowerCase();
      const user = ownUsers(workspace).find((one) => !one.deleted && one.email?.toLowerCase() === email);
      return { user: rawUser(workspace, user ?? refuse('users_not_found')) };
    },
  },
  'usergroups.list': {
    scope: 'usergroups:read',
    rate: TIER[2],
    run: (args, { directory }) => ({
      usergroups: directory.groups.map(({ id, handle, members }) => ({
        id,
        team_id: APP.teamId,
        is_usergroup: true,
        name: handle,
        handle,
        date_delete: 0,
        user_count: members.length,
        ...(flag(args, 'include_users') && { users: members }),
      })),
    }),
  },
  'usergroups.users.list': {
    scope: 'usergroups:read',
    rate: TIER[2],
    run(args, { directory }) {
      const id = required(args, 'usergroup');
      return {
        users: directory.groups.find((group) => group.id === id)?.members ?? refuse('no_such_subteam'),
      };
    },
  },
};
