import type { Channel, GateConfig, Person } from '../../src/index.ts';
import { deskChannel, startGate } from '../support/gate.ts';
import { scratchFolder } from '../support/scratch.ts';

export const draft = { to: 'sam@example.com', body: 'We can offer 40% off.' };
export const edited = { ...draft, body: 'We can offer 15% off.' };
export const approve = { verdict: 'approve' } as const;

/** A chat with accounts and groups, and a channel that takes email addresses. */
export function office(chatOverrides: Partial<Channel> = {}, config: GateConfig = {}) {
  const account = (id: string): Person => ({ id, name: id, channel: 'desk', email: `${id}@example.com` });
  const groups: Record<string, string[]> = { '@legal': ['ana', 'bo'] };
  const chat = deskChannel({
    lookUp: async (name) =>
      (groups[name] ?? ['ana', 'bo', 'cy'].filter((id) => name === id || name === `${id}@example.com`)).map(
        account,
      ),
    members: async () => ['ana', 'bo'].map(account),
    ...chatOverrides,
  });
  const addressee = (address: string): Person => ({
    id: address,
    name: address,
    email: address,
    channel: 'post',
  });
  const post = deskChannel({
    name: 'post',
    accepts: (address) => /.@/.test(address),
    addressee: async (address) => addressee(address),
    lookUp: async (name) => (/.@/.test(name) ? [addressee(name)] : []),
  });
  const gate = startGate({
    dataDir: scratchFolder(),
    internalDomains: 'example.com',
    channels: [chat.channel, post.channel],
    ...config,
  });
  return { gate, chat, post, account, addressee, groups };
}
