import type { Message, Sandbox } from '../../src/sandbox/index.ts';

const REFRESH = 40;

/** The cards and mails that have arrived, by review. */
export interface Arrivals {
  cards(id: string): Message[];
  /** The links in mails, to one address or to any, oldest first. */
  links(id: string, to?: string): string[];
  /** Messages that arrived once more after their first time. */
  duplicates(): { slack: number; mail: number };
}

const keyOf = ({ raw }: Message): string | undefined =>
  (raw.metadata as { event_payload?: { key?: string } } | undefined)?.event_payload?.key;
const repeats = (keys: unknown[]): number => keys.length - new Set(keys).size;

export function watchArrivals({ slack, mail }: Sandbox): Arrivals {
  const cards = new Map<string, Message[]>();
  const links = new Map<string, { to: string[]; link: string }[]>();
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
    for (const {
      envelope,
      links: [link = ''],
    } of mail.messages().slice(mailsRead)) {
      mailsRead++;
      const id = /\/r\/(\w+)\./.exec(link)?.[1];
      if (id) links.set(id, [...(links.get(id) ?? []), { to: envelope.to, link }]);
    }
  }

  return {
    cards(id) {
      refresh();
      return (cards.get(id) ?? []).filter(({ deleted }) => !deleted);
    },
    links(id, address) {
      refresh();
      return (links.get(id) ?? [])
        .filter(({ to }) => !address || to.includes(address))
        .map(({ link }) => link);
    },
    duplicates: () => ({
      slack: repeats(slack.messages({ from: 'human-gate' }).flatMap((post) => keyOf(post) ?? [])),
      mail: repeats(mail.messages().map(({ messageId }) => messageId)),
    }),
  };
}
