import type { Mail, Message, Sandbox } from '../../src/sandbox/index.ts';
import { ANYWAY, BODY, MEMBERS } from './plan.ts';

const REFRESH = 40;

/** The cards and mails that have arrived, by review. */
export interface Arrivals {
  cards(id: string): Message[];
  /** The links in mails, to one address or to any, oldest first. */
  links(id: string, to?: string): string[];
  /** The mails that hold the draft. */
  requests(id: string, to: string): Mail[];
  /** The newest mail or private note that offers "Approve anyway". Each is given out once. */
  takeMailQuestion(id: string, to: string): Mail | undefined;
  takeSlackQuestion(id: string, member: string): Message | undefined;
  /** The gate's own messages that arrived once more after their first time. */
  duplicates(): { slack: number; mail: number };
}

const keyOf = ({ raw }: Message): string | undefined =>
  (raw.metadata as { event_payload?: { key?: string } } | undefined)?.event_payload?.key;
const repeats = (keys: unknown[]): number => keys.length - new Set(keys).size;

export function watchArrivals({ slack, mail, env }: Sandbox): Arrivals {
  const cards = new Map<string, Message[]>();
  const mails = new Map<string, Mail[]>();
  const questions: { member: string; note: Message; json: string }[] = [];
  const taken = new WeakSet<object>();
  const lastNotes = new Map<string, Message>();
  let lastPost: Message | undefined;
  let mailsRead = 0;
  let refreshedAt = -Infinity;

  function refresh(): void {
    if (performance.now() - refreshedAt < REFRESH) return;
    refreshedAt = performance.now();
    for (const post of slack.messages({ from: 'human-gate', ...(lastPost && { after: lastPost }) })) {
      lastPost = post;
      const id = keyOf(post)?.match(/^(\w+):\d+$/)?.[1];
      if (id) cards.set(id, [...(cards.get(id) ?? []), post]);
    }
    for (const one of mail.messages().slice(mailsRead)) {
      mailsRead++;
      const id = /\/r\/(\w+)\./.exec(one.links[0] ?? '')?.[1];
      if (id && one.from === env.MAIL_FROM) mails.set(id, [...(mails.get(id) ?? []), one]);
    }
    for (const member of MEMBERS) {
      const after = lastNotes.get(member);
      for (const note of slack.person(member).ephemerals(after && { after })) {
        lastNotes.set(member, note);
        if (note.buttons.includes(ANYWAY))
          questions.push({ member, note, json: JSON.stringify(note.blocks) });
      }
    }
  }

  function mailsOf(id: string, address?: string): Mail[] {
    refresh();
    return (mails.get(id) ?? []).filter(({ envelope }) => !address || envelope.to.includes(address));
  }

  /** The newest, unless it has been taken. */
  function take<Question extends object>(asked: Question[]): Question | undefined {
    const newest = asked.at(-1);
    if (!newest || taken.has(newest)) return undefined;
    taken.add(newest);
    return newest;
  }

  return {
    cards(id) {
      refresh();
      return (cards.get(id) ?? []).filter(({ deleted }) => !deleted);
    },
    links: (id, address) => mailsOf(id, address).map(({ links }) => links[0]!),
    requests: (id, address) => mailsOf(id, address).filter(({ text }) => BODY.test(text)),
    takeMailQuestion: (id, address) =>
      take(mailsOf(id, address).filter(({ mailtos }) => mailtos.some(({ label }) => label === ANYWAY))),
    takeSlackQuestion(id, name) {
      refresh();
      return take(questions.filter(({ member, json }) => member === name && json.includes(id)))?.note;
    },
    duplicates: () => ({
      slack: repeats(slack.messages({ from: 'human-gate' }).flatMap((post) => keyOf(post) ?? [])),
      mail: repeats(
        mail.messages().flatMap(({ from, messageId }) => (from === env.MAIL_FROM ? [messageId] : [])),
      ),
    }),
  };
}
