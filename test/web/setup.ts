import { onTestFinished } from 'vitest';
import type { GateConfig, ReviewOptions, ReviewView } from '../../src/index.ts';
import { freePort } from '../support/free-port.ts';
import { deskChannel, startGate } from '../support/gate.ts';
import { addReviewer, signIn } from '../support/inbox.ts';
import { openRuntime } from '../../src/app/runtime.ts';
import { scratchFolder } from '../support/scratch.ts';

export const DRAFT = {
  to: 'sam@example.com',
  subject: 'Pricing',
  body: 'Hi Sam,\n\nWe can offer 40% off.\n',
};

/** A gate that listens, with ways to get before a review as people do: by a link, or signed in to the inbox. */
export async function startSite(store: GateConfig = { dataDir: scratchFolder() }, path = '') {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}${path}`;
  const config = { ...store, port, ...(path && { publicUrl: url }) };
  const people = deskChannel();
  const clients = deskChannel({ name: 'client', isOutside: async () => true });
  const gate = startGate({ ...config, channels: [people.channel, clients.channel] });
  const service = await openRuntime({ config });
  onTestFinished(() => service.close());
  await service.startListening();
  // Runs before the closing, which after a form would wait seconds for a browser to ask for the next page.
  onTestFinished(async () => {
    await fetch(`${url}/healthz`).catch(() => {});
  });
  /** For the text as it stands now. */
  const linkTo = async (copy: ReviewView, name: string) =>
    service.desk.link((await service.desk.view(copy))!, people.person(name));

  return {
    linkTo,
    url,
    config,
    gate,
    people,
    clients,
    service,
    /** Opens a review on a channel that hands out links. */
    async ask(content: unknown = DRAFT, options: ReviewOptions = {}) {
      const { id } = await gate.open(content, 'all', 'desk:sales', options);
      const view = await people.next();
      return { id: id!, view, link: await linkTo(view, 'Ana') };
    },
    askInbox: async (content: unknown = DRAFT, options: ReviewOptions = {}) =>
      (await gate.open(content, 'all', 'inbox', options)).id!,
    async reviewer(name: string, email?: string) {
      const { link, secret } = await addReviewer(config, name, email);
      return { ...(await signIn(link)), secret };
    },
    statusOf: async (id: string) => (await gate.get(id)).status,
  };
}
