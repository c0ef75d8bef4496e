import type { App } from '@slack/bolt';
import { isCampaignThread } from '../../channels/slack/campaign/summary-message.ts';
import { ignoreCodes } from '../../channels/slack/faults.ts';
import { withEmoji } from '../../channels/slack/forms/restore-text.ts';
import type { Message } from '../../channels/slack/post-once.ts';
import { readReceipt, reviewOfThread, timeOf, type Thread } from '../../channels/slack/threads.ts';
import type { Workspace } from '../../channels/slack/workspace.ts';
import { isFirst } from '../../gate/records.ts';
import type { SubmissionBody } from '../../present/read-answer.ts';
import { keepCampaignRemark } from './campaign/thread-remarks.ts';
import { findReview, type FoundReview } from './find-review.ts';
import { askWriter, explainAnswer } from './questions.ts';
import { textMessage, type Recipient } from './reply-privately.ts';
import { tellWriter } from './tell-writer.ts';
import { asRemark } from './typed-reply.ts';

export interface Reaction {
  channel: string;
  /** Of the message that it is on. */
  ts: string;
  /** The thread of that message. An event does not say it. */
  thread?: string;
  name: string;
  user: string;
  /** When it was added. Only an event says so. */
  at?: string;
}

interface Listed {
  ts?: string;
  thread_ts?: string;
  reactions?: { name?: string; users?: string[] }[];
}

/** The reactions that may mean yes or no, by Slack's names for them. */
const YES =
  /^(\+1|thumbsup(_all)?|white_check_mark|heavy_check_mark|ballot_box_with_check|ok|ok_hand|ok_woman|100|large_green_circle|shipit|approved?|lgtm|yes)$/;
const NO = new Map(
  Object.entries({
    '-1': '👎',
    thumbsdown: '👎',
    x: '❌',
    negative_squared_cross_mark: '❎',
    heavy_multiplication_x: '✖️',
    no_entry: '⛔',
    no_entry_sign: '🚫',
    octagonal_sign: '🛑',
    no_good: '🙅',
    'man-gesturing-no': '🙅',
    'woman-gesturing-no': '🙅',
    hand: '✋',
    raised_hand: '✋',
    red_circle: '🔴',
    triangular_flag_on_post: '🚩',
    warning: '⚠️',
  }),
);
/** Names that workspaces give to emoji of their own. */
const CUSTOM_NO = /^(no|nope|stop|rejected|reject|denied|blocked)$/;

/** The reactions on a message as Slack lists it. */
export function reactionsOn(
  channel: string,
  { ts = '', thread_ts: thread = ts, reactions = [] }: Listed,
): Reaction[] {
  return reactions.flatMap(({ name = '', users = [] }) =>
    users.map((user) => ({ channel, ts, thread, name, user })),
  );
}

export function handleReactions(app: App, workspace: Workspace, onMissed: (place: Thread) => void): void {
  app.event('reaction_added', async ({ event }) => {
    const { item, item_user: author, reaction: name, user, event_ts: at } = event;
    try {
      if (author !== (await workspace.people.self()).userId) return;
      await takeReaction(workspace, { channel: item.channel, ts: item.ts, name, user, at });
    } catch (error) {
      onMissed({ channel: item.channel, thread: item.ts });
      throw error;
    }
  });
}

/** A reaction never decides. Its giver is asked, and a "no" is kept as a remark. */
export async function takeReaction(workspace: Workspace, reaction: Reaction): Promise<void> {
  const { records } = workspace.desk;
  const { channel, ts, user, at } = reaction;
  const [name = ''] = reaction.name.split('::');
  const no = NO.get(name) ?? (CUSTOM_NO.test(name) ? `:${name}:` : undefined);
  if (!no && !YES.test(name)) return;
  const id = `slack:reaction:${channel}:${ts}:${user}:${name}`;
  // Someone who takes a reaction away and gives it again is asked again.
  const once = at ? `${id}:${at}` : id;
  if ((await records.get(once)) !== undefined) return;

  const place = { channel, thread: await threadOf(workspace, reaction) };
  const remark = no ? asRemark(`Reacted with ${no}`) : undefined;
  let to: Recipient = {
    user,
    channel,
    ...(place.thread !== ts && { thread: place.thread, broadcast: true }),
  };
  let messages: Message[];
  if (await isCampaignThread(workspace, place)) {
    const meaning = { kind: 'unclear', submission: remark } as const;
    messages = (await keepCampaignRemark(workspace, place, { id, user }, meaning)).messages ?? [];
  } else {
    const found = await findReview(workspace, place);
    if (!found) return;
    const card = readReceipt(found.view.receipt);
    if (card?.ts === ts && card.thread !== ts) to = { ...to, thread: card.thread, broadcast: true };
    messages = await answerReaction(workspace, found, { ...reaction, id, thread: place.thread }, remark);
  }
  if (at) await isFirst(records, id);
  // A reaction that a read has found may be as old as its message.
  const occasion = { about: `About your reaction ${withEmoji(`:${name}:`)}`, at: at ?? ts };
  if (await isFirst(records, once)) tellWriter(workspace, to, { messages }, occasion);
}

/** A card or a campaign's message stands for itself. A notice, or the rest of a long draft, stands for its thread. */
async function threadOf(workspace: Workspace, { channel, ts, thread }: Reaction): Promise<string> {
  const own = { channel, thread: ts };
  if ((await reviewOfThread(workspace.desk.records, own)) || (await isCampaignThread(workspace, own)))
    return ts;
  if (thread) return thread;
  const read = await workspace.web.conversations
    .replies({ channel, ts, limit: 1 })
    .catch(ignoreCodes(/^thread_not_found$/));
  return read?.messages?.[0]?.thread_ts ?? ts;
}

async function answerReaction(
  workspace: Workspace,
  { view, current }: FoundReview,
  { id, ts, thread, user, at }: Reaction & { id: string },
  remark: SubmissionBody | undefined,
): Promise<Message[]> {
  const { desk, people } = workspace;
  const person = await people.actor(user);
  // Cheering an approval asks for no answer.
  if (person.standing === 'bot' || (!remark && view.status === 'approved')) return [];
  // Without a time, it may have come after its giver's own typed approval, and so must hold that too.
  const stampedAt = at ? timeOf(at) : Date.now();
  const answer = remark
    ? await desk.submit(view, { ...remark, id, person, seen: current, stampedAt })
    : await desk.check(view, person);
  if (answer.refusal) return explainAnswer(workspace, view, remark, answer);

  const words = remark
    ? 'Your reaction is kept as a remark, but it does not reject.'
    : 'A reaction does not approve.';
  if (!answer.view.open) return [textMessage(`${words} ${answer.view.statusText}`)];
  if (thread === ts && (readReceipt(view.receipt)?.ts ?? ts) !== ts)
    return [textMessage(`${words} That card is out of date: the current one is in its thread.`)];
  return [
    await askWriter(workspace, { ...answer.view, seen: view.seen }, person, {
      words,
      mayRefuse: remark !== undefined,
    }),
  ];
}
