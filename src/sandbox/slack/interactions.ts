import { randomUUID } from 'node:crypto';
import type { Choice } from './block-kit.ts';
import type { Delivery, Route } from './delivery.ts';
import type { Channel, User } from './directory.ts';
import type { Args } from './methods/method.ts';
import { answerInChannel } from './methods/response-url.ts';
import { storedText, type Content } from './posts.ts';
import { Refusal } from './refusal.ts';
import { APP } from './settings.ts';
import { encodeEntities } from './text/characters.ts';
import { parseMrkdwn } from './text/mrkdwn.ts';
import { rawEntry, rawView, type Control } from './views.ts';
import {
  recordViolation,
  type Post,
  type RawMessage,
  type ResponseUrl,
  type Trigger,
  type View,
  type Workspace,
} from './workspace.ts';

export interface Actor {
  workspace: Workspace;
  delivery: Delivery;
  user: User;
}

/** What a control was used on. `raw` is the message as the person saw it, which may be out of date. */
export type Source = { post: Post; raw: RawMessage } | { view: View };

/** The fields that every interaction carries, and the trigger that lets the app open a modal. */
export function beginInteraction(
  { workspace, user }: Actor,
  view?: View,
): { trigger: Trigger; fields: Args } {
  checkActive(user);
  const stack = view?.definition.type === 'modal' ? view.stack : undefined;
  const trigger = { user, issuedAt: performance.now(), stack };
  const id = `${workspace.nextTs()}.${randomUUID().slice(0, 8)}`;
  workspace.triggers.set(id, trigger);
  const fields = {
    team: { id: APP.teamId, domain: APP.domain },
    user: { id: user.id, username: user.name, name: user.name, team_id: user.teamId },
    api_app_id: APP.id,
    trigger_id: id,
    enterprise: null,
    is_enterprise_install: false,
    ...(view && { view: rawView(view, workspace.quirks) }),
  };
  return { trigger, fields };
}

export async function sendAction(
  actor: Actor,
  source: Source,
  { block, element }: Control,
  chosen: Choice[],
  route?: Route,
): Promise<Trigger> {
  const { workspace, delivery } = actor;
  const { trigger, fields } = beginInteraction(actor, 'view' in source ? source.view : undefined);
  const action = {
    ...(element.type === 'button'
      ? { type: 'button', text: element.text, value: element.value, style: element.style, url: element.url }
      : rawEntry(element, chosen, workspace.quirks)),
    block_id: block.block_id,
    action_id: element.action_id,
    action_ts: workspace.nextTs(),
  };
  const place =
    'view' in source
      ? { container: { type: 'view', view_id: source.view.id } }
      : inMessage(actor, source.post, source.raw);
  const payload = { type: 'block_actions', ...fields, ...place, actions: [action] };
  await delivery.interact('interactive', payload, route);
  return trigger;
}

function inMessage(actor: Actor, post: Post, raw: RawMessage): Args {
  const { channel, onlyFor } = post;
  if (!canSee(actor.user, post)) throw new Error(`${actor.user.name} cannot see this message.`);
  return {
    container: {
      type: 'message',
      message_ts: raw.ts,
      thread_ts: raw.thread_ts,
      channel_id: channel.id,
      is_ephemeral: onlyFor !== undefined,
    },
    channel: { id: channel.id, name: channelName(channel) },
    // Slack does not send an ephemeral message back.
    ...(onlyFor === undefined && { message: raw }),
    state: { values: {} },
    response_url: newResponseUrl(actor, { channel, post }),
  };
}

export function checkActive(user: User): void {
  if (user.deleted) throw new Error(`${user.name} is deactivated.`);
}

export function checkCanWrite(user: User, channel: Channel): void {
  checkActive(user);
  if (channel.archived) throw new Error(`#${channel.name} is archived.`);
  if (!canEnter(user, channel)) throw new Error(`${user.name} is not in #${channel.name}.`);
}

export function canEnter(user: User, channel: Channel): boolean {
  return channel.members.has(user.id) || (channel.kind === 'public' && user.kind === 'member');
}

export function canSee(user: User, { channel, onlyFor }: Post): boolean {
  return onlyFor === undefined ? canEnter(user, channel) : onlyFor === user.id;
}

export async function sendCommand(actor: Actor, line: string, channel: Channel): Promise<void> {
  const { workspace, delivery, user } = actor;
  const [, command, text = ''] = /^(\/\S+)\s*([^]*)$/.exec(line) ?? [];
  if (!command) throw new Error(`A slash command starts with "/", unlike "${line}".`);
  if (user.kind === 'outsider')
    throw new Error(`${user.name} is from another workspace and cannot run ${command}.`);
  if (!workspace.scopes.has('commands'))
    throw new Error(`${command} is not a command: the app lacks the commands scope.`);
  checkCanWrite(user, channel);
  const { fields } = beginInteraction(actor);
  const answer = await delivery.interact('slash_commands', {
    command,
    text,
    team_id: APP.teamId,
    team_domain: APP.domain,
    user_id: user.id,
    user_name: user.name,
    channel_id: channel.id,
    channel_name: channelName(channel),
    api_app_id: APP.id,
    is_enterprise_install: 'false',
    trigger_id: fields.trigger_id,
    response_url: newResponseUrl(actor, { channel }),
  });
  const args = (typeof answer === 'string' ? { text: answer } : answer) as Args | undefined;
  if (args?.text || args?.blocks)
    checkingResponse(workspace, () => answerInChannel(args, workspace, { user, channel }));
}

export function sendHomeOpened({ workspace, user }: Actor): void {
  const home = workspace.homes.get(user.id);
  workspace.emit({
    type: 'app_home_opened',
    user: user.id,
    channel: workspace.directory.direct([user.id]).id,
    tab: 'home',
    event_ts: workspace.nextTs(),
    ...(home && { view: rawView(home, workspace.quirks) }),
  });
}

/** Slack tells the app nothing about a bad acknowledgement. Only the person sees an error. */
export function checkingResponse(workspace: Workspace, apply: () => void): void {
  try {
    apply();
  } catch (cause) {
    if (!(cause instanceof Refusal)) throw cause;
    recordViolation(workspace, 'bad-response', cause.message);
    throw new Error(`Slack refused the app's answer: ${cause.message}`, { cause });
  }
}

export function typedContent(workspace: Workspace, typed: string): Content {
  const text = storedText(workspace, encodeEntities(typed));
  return {
    text,
    blocks: [{ type: 'rich_text', block_id: randomUUID().slice(0, 5), elements: parseMrkdwn(text) }],
  };
}

function channelName({ kind, name }: Channel): string {
  return kind === 'public' ? name : kind === 'im' ? 'directmessage' : 'privategroup';
}

function newResponseUrl({ workspace, user }: Actor, place: Pick<ResponseUrl, 'channel' | 'post'>): string {
  const id = randomUUID();
  workspace.responseUrls.set(id, { ...place, user, issuedAt: performance.now(), uses: 0 });
  return `${workspace.origin}/respond/${id}`;
}
