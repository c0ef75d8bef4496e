import { faultOf, retryRateLimited } from '../../channels/slack/faults.ts';
import { conversationsWithCards, reviewOfThread, timeOf, type Thread } from '../../channels/slack/threads.ts';
import { pagesOf } from '../../channels/slack/web-client.ts';
import { perWorkspace, type Workspace } from '../../channels/slack/workspace.ts';
import { DeliveryFault } from '../../gate/errors.ts';
import { readRecord, RECORD_TTL, writeRecord } from '../../gate/records.ts';
import { reactionsOn, takeReaction } from './reactions.ts';
import { createReadTurns } from './read-turns.ts';

const RECORD = 'slack:swept';
/** Slack's clock stamps the replies, and ours the sweeps. */
const CLOCK_SKEW = 60_000;

/** Cards from before `from` are left alone, so that an upgrade does not answer old talk. Replies up to `until` are taken. */
interface Swept {
  from: number;
  until: number;
}

/** Slack limits the reads of history apart from those of threads. */
const turnsOf = perWorkspace(({ settings, stopped }) => createReadTurns(settings.postsPerSecond, stopped));

/** A look at every recent card, closed ones too. A page of history tells of 200 cards, so quiet threads cost no read. */
export interface Sweep {
  /** Takes the reactions on the cards, and yields each thread with a reply since the last finished sweep. */
  threads(): AsyncGenerator<Thread>;
  /** Call once all of those threads have been read. */
  finish(): Promise<unknown>;
}

export async function beginSweep(workspace: Workspace): Promise<Sweep> {
  const { records } = workspace.desk;
  const until = Date.now() - CLOCK_SKEW;
  await records.put(RECORD, JSON.stringify({ from: until, until }), { ifAbsent: true });
  const last = (await readRecord<Swept>(records, RECORD)) as Swept;
  return {
    async *threads() {
      for (const channel of await conversationsWithCards(records)) {
        try {
          yield* threadsIn(workspace, channel, last);
        } catch (error) {
          // A conversation that the bot has left does not keep the others from being swept.
          const fault = faultOf(error, channel);
          if (!(fault instanceof DeliveryFault && fault.permanent)) throw fault;
        }
      }
    },
    finish: () => writeRecord(records, RECORD, { ...last, until }),
  };
}

async function* threadsIn(workspace: Workspace, channel: string, last: Swept): AsyncGenerator<Thread> {
  const { web, desk, people, stopped } = workspace;
  const { userId: botId } = await people.self();
  const oldest = (Math.max(last.from, Date.now() - RECORD_TTL) / 1000).toFixed(6);
  const pages = pagesOf((paging) =>
    retryRateLimited(stopped, () =>
      turnsOf(workspace).whenFree(() => web.conversations.history({ channel, oldest, ...paging })),
    ),
  );
  for await (const { messages = [] } of pages) {
    for (const message of messages.filter(({ user }) => user === botId)) {
      const place = { channel, thread: message.ts ?? '' };
      const hasNews = timeOf(message.latest_reply ?? '0') > last.until;
      if (!(hasNews || message.reactions) || !(await reviewOfThread(desk.records, place))) continue;
      if (hasNews) yield place;
      for (const reaction of reactionsOn(channel, message)) await takeReaction(workspace, reaction);
    }
  }
}
