import { setTimeout as delay } from 'node:timers/promises';
import { isInCampaign } from '../../channels/slack/campaign/deliver.ts';
import { findCard } from '../../channels/slack/deliver.ts';
import { faultOf, ignoreCodes, retryRateLimited } from '../../channels/slack/faults.ts';
import { readReceipt, type Thread } from '../../channels/slack/threads.ts';
import { pagesOf } from '../../channels/slack/web-client.ts';
import type { Workspace } from '../../channels/slack/workspace.ts';
import { DeliveryFault, messageOf } from '../../gate/errors.ts';
import type { ReviewView } from '../../gate/review/view.ts';
import type { ReplyMeaning } from '../../present/interpret-reply.ts';
import { actOnReply, answerReply, takeReply } from './replies.ts';
import { isRefusal, meaningOf, Reply } from './typed-reply.ts';

const LONGEST_PAUSE = 5 * 60_000;

/** What people wrote in a thread, oldest first, with what each reply says. */
async function readThread(
  { web, people }: Workspace,
  { channel, thread }: Thread,
): Promise<{ reply: Reply; meaning: ReplyMeaning }[]> {
  const replies: Reply[] = [];
  const read = async (): Promise<void> => {
    for await (const page of pagesOf((paging) =>
      web.conversations.replies({ channel, ts: thread, ...paging }),
    )) {
      replies.push(...(page.messages ?? []).flatMap((message) => Reply.safeParse(message).data ?? []));
    }
  };
  await read().catch(ignoreCodes(/^thread_not_found$/));
  if (replies.length === 0) return [];
  const { userId } = await people.self();
  return replies.map((reply) => ({ reply, meaning: meaningOf(reply, userId) }));
}

/** Takes the replies that came while nobody listened. */
async function catchUpOn(workspace: Workspace, { channel, thread }: Thread): Promise<void> {
  const replies = await readThread(workspace, { channel, thread });
  const approves = ({ meaning }: (typeof replies)[number]): number =>
    Number(meaning.submission?.verdict === 'approve');
  // Nothing has been sent yet, so a "no" that followed an unread "yes" still stops it.
  const ordered = replies.some(({ meaning }) => isRefusal(meaning))
    ? replies.toSorted((a, b) => approves(a) - approves(b))
    : replies;
  for (const { reply } of ordered) await takeReply(workspace, { channel, thread }, reply);
}

/** Takes only the replies that say no. People can answer a card before its delivery is on record. */
export async function takeRefusals(workspace: Workspace, view: ReviewView): Promise<void> {
  if (isInCampaign(view)) return;
  const card = readReceipt(view.receipt) ?? (await findCard(workspace, view));
  if (!card) return;
  const place = { channel: card.channel, thread: card.thread };
  for (const { reply } of (await readThread(workspace, place)).filter(({ meaning }) => isRefusal(meaning))) {
    // An approval is waiting, so the answer to one reply must not hold up the next.
    void answerReply(workspace, place, reply, await actOnReply(workspace, place, reply));
  }
}

export async function catchUpOnDelivery(workspace: Workspace, view: ReviewView): Promise<void> {
  const receipt = readReceipt(view.receipt);
  if (receipt) await catchUpOn(workspace, receipt);
}

/** False if some thread should be read again later. */
async function catchUpOnAll(workspace: Workspace): Promise<boolean> {
  let complete = true;
  let cursor: string | undefined;
  do {
    const page = await workspace.desk.list({ channel: 'slack', waiting: true, cursor });
    const receipts = page.items.flatMap(({ receipt }) => readReceipt(receipt) ?? []);
    for (const receipt of new Map(receipts.map((one) => [one.channel + one.thread, one])).values()) {
      workspace.stopped.throwIfAborted();
      await retryRateLimited(workspace.stopped, () => catchUpOn(workspace, receipt)).catch(
        (error: unknown) => {
          const fault = faultOf(error, receipt.channel);
          if (!(fault instanceof DeliveryFault && fault.permanent)) complete = false;
        },
      );
    }
    cursor = page.next ?? undefined;
  } while (cursor);
  return complete;
}

/** Returns a function that reads every waiting review's thread in the background, and retries until it has read all. */
export function createCatchUp(workspace: Workspace): () => void {
  const { stopped, log } = workspace;
  let wanted = false;
  let running = false;

  async function run(): Promise<void> {
    for (let pause = 1000; wanted && !stopped.aborted; pause = Math.min(pause * 2, LONGEST_PAUSE)) {
      wanted = false;
      const complete = await catchUpOnAll(workspace).catch((error: unknown) => {
        if (!stopped.aborted) log.warn({ cause: messageOf(error) }, 'Slack catch-up failed');
        return false;
      });
      wanted ||= !complete;
      if (wanted) await delay(pause, undefined, { signal: stopped }).catch(() => {});
    }
    running = false;
  }

  return () => {
    wanted = true;
    if (running) return;
    running = true;
    void run();
  };
}
