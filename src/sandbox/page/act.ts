import { z } from 'zod';
import { choicesOf, isTyped, type Choice } from '../slack/block-kit.ts';
import { sendAction, sendCommand, sendHomeOpened, type Actor, type Source } from '../slack/interactions.ts';
import { writePost } from '../slack/person.ts';
import { shownBlocks } from '../slack/posts.ts';
import { closeView, submitView } from '../slack/submission.ts';
import { controlsOf, enter, holdsEntry, type Control } from '../slack/views.ts';
import type { View } from '../slack/workspace.ts';

/** By control: the text in it, or the values of its chosen options. */
const Entries = z.record(z.string(), z.array(z.string()));
type Entries = z.infer<typeof Entries>;

/** What the page's visitor did. */
export const Act = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('use'),
    control: z.string(),
    message: z.string().optional(),
    view: z.string().optional(),
    entries: Entries,
  }),
  z.object({ type: z.enum(['submit', 'cancel', 'close']), view: z.string(), entries: Entries }),
  z.object({
    type: z.literal('write'),
    channel: z.string(),
    thread: z.string().optional(),
    text: z.string().min(1).max(40_000),
  }),
  z.object({ type: z.literal('open-home') }),
]);
export type Act = z.infer<typeof Act>;

const GONE = 'That has changed since the page showed it.';

export async function perform(seat: Actor, act: Act): Promise<void> {
  switch (act.type) {
    case 'open-home':
      return sendHomeOpened(seat);
    case 'write':
      return write(seat, act);
    case 'use':
      return use(seat, act);
    case 'submit':
      return submitView(seat, filledView(seat, act.view, act.entries));
    default:
      return closeView(seat, filledView(seat, act.view, act.entries), act.type === 'close');
  }
}

async function write(
  seat: Actor,
  { channel: id, thread, text }: Extract<Act, { type: 'write' }>,
): Promise<void> {
  const channel = seat.workspace.directory.channel(id);
  if (!text.startsWith('/')) writePost(seat, channel, text, { threadTs: thread });
  else if (thread) throw new Error('Slash commands do not work in threads.');
  else await sendCommand(seat, text, channel);
}

async function use(seat: Actor, act: Extract<Act, { type: 'use' }>): Promise<void> {
  const post = seat.workspace.posts.find(({ raw, deleted }) => raw.ts === act.message && !deleted);
  const source: Source = post
    ? { post, raw: post.raw }
    : { view: filledView(seat, act.view ?? '', act.entries) };
  const blocks = 'view' in source ? source.view.definition.blocks : shownBlocks(source.post);
  const control = controlsOf(blocks).find(({ key }) => key === act.control);
  if (!control) throw new Error(GONE);
  await sendAction(seat, source, control, chosen(control, act.entries));
}

function filledView({ workspace, user }: Actor, id: string, entries: Entries): View {
  const view = workspace.views.get(id);
  if (view?.user !== user || view.stack.at(-1) !== view) throw new Error(GONE);
  for (const control of controlsOf(view.definition.blocks).filter(holdsEntry)) {
    const values = entries[control.key];
    if (values) enter(view, control, isTyped(control.element) ? (values[0] ?? '') : chosen(control, entries));
  }
  return view;
}

function chosen({ element, key }: Control, entries: Entries): Choice[] {
  return choicesOf(element).filter(({ value }) => entries[key]?.includes(value));
}
