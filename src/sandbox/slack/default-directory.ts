import { createDirectory, REVIEW_CHANNEL, type Directory, type NewUser } from './directory.ts';
import { APP } from './settings.ts';

const USERS: NewUser[] = [
  { name: 'ana', realName: 'Ana Silva' },
  { name: 'ben', realName: 'Ben Okafor', timeZone: 'America/New_York' },
  { name: 'chloe', realName: 'Chloe Martin', timeZone: 'Europe/Paris' },
  { name: 'dev', realName: 'Dev Patel', timeZone: 'Asia/Kolkata' },
  { name: 'gus', realName: 'Gus Berg', kind: 'guest', email: 'gus@freelance.example' },
  { name: 'olga', realName: 'Olga Novak', kind: 'outsider', email: 'olga@partner.example' },
  { name: 'deploybot', realName: 'Deploy Bot', kind: 'bot' },
  { name: 'human-gate', realName: 'Human Gate', kind: 'bot', id: APP.userId },
];

export function defaultDirectory(): Directory {
  const directory = createDirectory();
  for (const user of USERS) directory.addUser({ ...user, channels: [] });
  directory.addChannel({ name: REVIEW_CHANNEL, members: USERS.map((user) => user.name) });
  directory.addChannel({ name: 'escalations' });
  directory.addChannel({ name: 'general', bot: false });
  directory.addChannel({ name: 'legal-private', private: true, members: ['ana', 'chloe', 'dev'] });
  directory.addChannel({ name: 'board-private', private: true, bot: false, members: ['ana'] });
  directory.addChannel({ name: 'old-reviews', archived: true });
  directory.addGroup('legal', ['chloe', 'dev']);
  return directory;
}
