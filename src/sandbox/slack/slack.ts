import type { Changes } from '../changes.ts';
import { describe } from '../match.ts';
import { createDelivery, type Delivery } from './delivery.ts';
import type { Channel, Group, NewChannel, NewUser, User } from './directory.ts';
import { createFaults, noFaults, type SlackFaults } from './faults.ts';
import { findMessages, waitForMessage, type Message, type MessageFilter } from './message.ts';
import { createPerson, type Person } from './person.ts';
import { isShared } from './posts.ts';
import { APP, type Quirks, type SlackOptions, type Timing } from './settings.ts';
import { createSockets, type Sockets } from './sockets.ts';
import { CALL_NAMES, webApi, type Routes } from './web-api.ts';
import { createWorkspace, type Call, type Violation, type Workspace } from './workspace.ts';

/** A local Slack workspace with one app installed. */
export interface Slack {
  /** For `slackApiUrl`. */
  readonly apiUrl: string;
  readonly botToken: string;
  readonly appToken: string;
  readonly signingSecret: string;
  readonly teamId: string;
  readonly botUserId: string;
  /** Where signed HTTP goes, such as `http://127.0.0.1:3000/slack/events`. */
  requestUrl: string | undefined;
  /** Sends the challenge that Slack sends when a request URL is saved. Rejects unless the app echoes it. */
  verifyRequestUrl(): Promise<void>;
  /** Can be changed at any time. */
  readonly timing: Timing;
  /** Can be changed at any time. */
  readonly quirks: Quirks;
  readonly faults: SlackFaults;

  /** Someone to act as, by name or id. */
  person(name: string): Person;
  /** The live record: change it to deactivate someone or to give them another address. */
  user(name: string): User;
  /** The live record: change it to rename or archive the channel. */
  channel(name: string): Channel;
  /** The live record of a user group. */
  group(handle: string): Group;
  addPerson(user: NewUser): Person;
  addChannel(channel: NewChannel): Channel;
  addGroup(handle: string, members: string[]): Group;
  /** Adds someone to a channel, by default the app's bot. */
  invite(channel: string, name?: string): void;
  kick(channel: string, name?: string): void;

  /** Oldest first, with thread replies and direct messages, without ephemeral ones. */
  messages(filter?: MessageFilter): Message[];
  /** Resolves with the oldest match, whether it is already there or still to come. */
  waitForMessage(filter?: MessageFilter): Promise<Message>;
  calls(method?: string): Call[];
  violations(kind?: Violation['kind']): Violation[];
  /** How many Socket Mode connections are open. */
  readonly sockets: number;
  waitForSockets(count?: number): Promise<void>;
  /** Sends the app any other event, such as `{ type: 'app_uninstalled' }`. */
  sendEvent(event: { type: string } & Record<string, unknown>): Promise<void>;
}

export interface LocalSlack {
  slack: Slack;
  workspace: Workspace;
  delivery: Delivery;
  sockets: Sockets;
  routes: Routes;
}

export function createSlack(options: SlackOptions, changes: Changes): LocalSlack {
  const workspace = createWorkspace(options, changes, (event, channel) => delivery.emit(event, channel));
  const faults = noFaults();
  const sockets = createSockets(workspace);
  const delivery = createDelivery(workspace, sockets, faults);
  const { directory } = workspace;

  function announced<Result>(result: Result): Result {
    changes.announce();
    return result;
  }

  const slack: Slack = {
    get apiUrl() {
      return `${workspace.origin}/api/`;
    },
    botToken: APP.botToken,
    appToken: APP.appToken,
    signingSecret: APP.signingSecret,
    teamId: APP.teamId,
    botUserId: APP.userId,
    get requestUrl() {
      return workspace.requestUrl;
    },
    set requestUrl(url) {
      workspace.requestUrl = announced(url);
    },
    async verifyRequestUrl() {
      const challenge = crypto.randomUUID();
      const answer = await delivery.interact('events_api', { type: 'url_verification', challenge });
      if (!describe(answer ?? '').includes(challenge)) throw new Error('The app did not echo the challenge.');
    },
    timing: workspace.timing,
    quirks: workspace.quirks,
    faults: createFaults(faults, workspace, sockets, CALL_NAMES),
    person: (name) => createPerson({ workspace, delivery, user: directory.user(name) }),
    user: directory.user,
    channel: directory.channel,
    group(handle) {
      const group = directory.groups.find((one) => one.handle === handle.replace(/^@/, ''));
      if (!group) throw new Error(`The sandbox has no user group ${describe(handle)}.`);
      return group;
    },
    addPerson: (user) => slack.person(announced(directory.addUser(user)).id),
    addChannel: (channel) => announced(directory.addChannel(channel)),
    addGroup: directory.addGroup,
    invite: (channel, name = APP.userId) =>
      void announced(directory.channel(channel).members.add(directory.user(name).id)),
    kick: (channel, name = APP.userId) =>
      void announced(directory.channel(channel).members.delete(directory.user(name).id)),
    messages: (filter) => findMessages(workspace, isShared, filter),
    waitForMessage: (filter) => waitForMessage(workspace, isShared, filter),
    calls: (method) => workspace.calls.filter((call) => call.method === (method ?? call.method)),
    violations: (kind) =>
      workspace.violations.filter((violation) => violation.kind === (kind ?? violation.kind)),
    get sockets() {
      return sockets.open.length;
    },
    async waitForSockets(count = 1) {
      await changes.until(
        () => slack.sockets === count || undefined,
        () => `${count} open sockets, not ${slack.sockets}.`,
      );
    },
    sendEvent(event) {
      delivery.emit({ event_ts: workspace.nextTs(), ...event });
      return delivery.settled();
    },
  };
  return { slack, workspace, delivery, sockets, routes: webApi(workspace, sockets, faults) };
}
