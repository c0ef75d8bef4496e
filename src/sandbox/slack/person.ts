import { pick, type Pattern } from '../match.ts';
import { REVIEW_CHANNEL, type Channel } from './directory.ts';
import {
  checkActive,
  checkCanWrite,
  sendAction,
  sendCommand,
  sendHomeOpened,
  typedContent,
  type Actor,
} from './interactions.ts';
import { findMessages, messageOf, waitForMessage, type Message, type MessageFilter } from './message.ts';
import { createModal, pressButton, type ClickOptions, type Modal } from './modal.ts';
import { addPost, changePost, deletePost, type Placement } from './posts.ts';
import { pickedReaction, setReaction } from './reactions.ts';
import {
  createSurface,
  optionsOf,
  sourceOf,
  waitUntilShown,
  type Surface,
  type SurfaceFilter,
} from './surface.ts';
import { controlsOf } from './views.ts';
import type { Post, View } from './workspace.ts';

export interface Home extends Surface {
  /** Waits until the app has published a view that matches. */
  waitFor(filter: SurfaceFilter): Promise<Home>;
}

/** Someone using Slack. An action resolves once the app has acknowledged it, which may be before the app acts. */
export interface Person {
  readonly id: string;
  readonly name: string;
  readonly realName: string;
  readonly email: string | undefined;
  /** Rejects when the app does not acknowledge, as Slack would show an error. */
  click(on: Surface, label: Pattern, options?: ClickOptions): Promise<void>;
  /** Clicks, and waits for the modal that this click opens. */
  openModal(on: Surface, label: Pattern, options?: ClickOptions): Promise<Modal>;
  /** Picks an option from any menu on a message or App Home. */
  choose(on: Surface, option: Pattern): Promise<void>;
  /** The modal that this person opened last, while it is open. */
  readonly modal: Modal | undefined;
  waitForModal(): Promise<Modal>;
  say(channel: string, text: string): Promise<Message>;
  reply(to: Message, text: string, options?: { broadcast?: boolean }): Promise<Message>;
  /** Writes to the app in its Messages tab. */
  sendDirectMessage(text: string): Promise<Message>;
  edit(own: Message, text: string): Promise<void>;
  /** Adds a reaction, given as the emoji or its name: `'👎'`, `'-1'` or `':thumbsdown:'`. */
  react(to: Message, emoji: string): Promise<void>;
  unreact(to: Message, emoji: string): Promise<void>;
  /** Anyone may delete any message, as a workspace admin can. */
  delete(message: Message): Promise<void>;
  /** Runs a slash command such as `/gate mine`, by default in `outreach-review`. */
  command(line: string, options?: { channel?: string }): Promise<void>;
  /** Opens App Home, and waits until the app has published it anew. */
  openHome(): Promise<Home>;
  /** App Home as last published, without telling the app. */
  readonly home: Home | undefined;
  ephemerals(filter?: MessageFilter): Message[];
  waitForEphemeral(filter?: MessageFilter): Promise<Message>;
  directMessages(filter?: MessageFilter): Message[];
  waitForDirectMessage(filter?: MessageFilter): Promise<Message>;
}

export function createPerson(actor: Actor): Person {
  const { workspace, delivery, user } = actor;
  const { directory, changes } = workspace;
  const isEphemeral = (post: Post): boolean => post.onlyFor === user.id;
  const isDirect = ({ channel, raw, onlyFor }: Post): boolean =>
    !onlyFor && ['im', 'mpim'].includes(channel.kind) && channel.members.has(user.id) && raw.user !== user.id;

  async function write(channel: Channel, text: string, place: Placement = {}): Promise<Message> {
    const post = writePost(actor, channel, text, place);
    await delivery.settled();
    return messageOf(workspace, post);
  }

  async function react(to: Message, emoji: string, on: boolean): Promise<void> {
    const post = sharedPostOf(to);
    checkCanWrite(user, post.channel);
    setReaction(workspace, post, user, pickedReaction(emoji), on);
    await delivery.settled();
  }

  function homeOf(view: View): Home {
    const home: Home = createSurface(
      workspace,
      () => view.definition.blocks,
      () => ({ view }),
      {
        waitFor: (filter: SurfaceFilter) => waitUntilShown(workspace, home, filter),
      },
    );
    return home;
  }

  const lastRefusal = (): string => workspace.violations.at(-1)?.detail ?? '';
  const noModal = (): string => `a modal. ${lastRefusal()}`;
  const person: Person = {
    id: user.id,
    name: user.name,
    realName: user.realName,
    email: user.email,
    async click(on, label, options) {
      await pressButton(actor, on, label, options);
    },
    async openModal(on, label, options) {
      const trigger = await pressButton(actor, on, label, options);
      return createModal(actor, await changes.until(() => trigger.opened, noModal));
    },
    async choose(on, option) {
      const offered = controlsOf(on.blocks).flatMap((control) =>
        optionsOf(control, workspace).map((one) => ({ ...one, control })),
      );
      const { control, choice } = pick('option', offered, option);
      await sendAction(actor, sourceOf(on), control, [choice]);
    },
    get modal() {
      const view = openModalOf(actor);
      return view && createModal(actor, view);
    },
    waitForModal: () => changes.until(() => person.modal, noModal),
    say: async (channel, text) => write(directory.channel(channel), text),
    reply: async (to, text, options) =>
      write(sharedPostOf(to).channel, text, { ...options, threadTs: to.ts }),
    sendDirectMessage: (text) => write(directory.direct([user.id]), text),
    async edit(own, text) {
      if (own.raw.user !== user.id) throw new Error(`${user.name} cannot edit a message from ${own.from}.`);
      const post = sharedPostOf(own);
      checkCanWrite(user, post.channel);
      changePost(workspace, post, typedContent(workspace, text));
      await delivery.settled();
    },
    react: (to, emoji) => react(to, emoji, true),
    unreact: (to, emoji) => react(to, emoji, false),
    async delete(message) {
      checkActive(user);
      deletePost(workspace, postOf(message));
      await delivery.settled();
    },
    command: async (line, options) =>
      sendCommand(actor, line, directory.channel(options?.channel ?? REVIEW_CHANNEL)),
    openHome() {
      const before = workspace.homes.get(user.id)?.hash;
      sendHomeOpened(actor);
      return changes.until(
        () => (workspace.homes.get(user.id)?.hash === before ? undefined : person.home),
        () => `App Home to be published. ${lastRefusal()}`,
      );
    },
    get home() {
      const view = workspace.homes.get(user.id);
      return view && homeOf(view);
    },
    ephemerals: (filter) => findMessages(workspace, isEphemeral, filter),
    waitForEphemeral: (filter) => waitForMessage(workspace, isEphemeral, filter),
    directMessages: (filter) => findMessages(workspace, isDirect, filter),
    waitForDirectMessage: (filter) => waitForMessage(workspace, isDirect, filter),
  };
  return person;
}

export function writePost(
  { workspace, user }: Actor,
  channel: Channel,
  text: string,
  place: Placement,
): Post {
  checkCanWrite(user, channel);
  return addPost(workspace, channel, user, typedContent(workspace, text), place);
}

export function openModalOf({ workspace, user }: Omit<Actor, 'delivery'>): View | undefined {
  return [...workspace.views.values()].findLast(
    (view) => view.user === user && view.definition.type === 'modal' && view.stack.at(-1) === view,
  );
}

function sharedPostOf(message: Message): Post {
  const post = postOf(message);
  if (post.deleted) throw new Error('That message has been deleted.');
  if (post.onlyFor) throw new Error('An ephemeral message cannot be answered or edited.');
  return post;
}

function postOf(message: Message): Post {
  return (sourceOf(message) as { post: Post }).post;
}
