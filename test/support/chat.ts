import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';

export const CHAT_PLUGIN = fileURLToPath(new URL('../../examples/plugin/chat.js', import.meta.url));
const SECRET = 'chat-secret-0123456789';

/** The chat service of the example plugin, for a gate on `gatePort`. */
export async function startChat(gatePort: number) {
  const posts = new Map<string, any>();
  const server = createServer((request, response) => {
    void json(request).then((post: any) => {
      const known = request.headers.authorization === `Bearer ${SECRET}` && post.room !== 'gone';
      if (known) posts.set(post.key, post);
      response.writeHead(known ? 200 : 404).end();
    });
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());

  const send = (body: unknown, secret = SECRET) =>
    fetch(`http://127.0.0.1:${gatePort}/chat/replies`, {
      method: 'POST',
      headers: { authorization: `Bearer ${secret}`, connection: 'close' },
      body: JSON.stringify(body),
    });
  return {
    env: {
      CHAT_WEBHOOK_URL: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
      CHAT_SECRET: SECRET,
    },
    posts: () => [...posts.values()],
    send,
    /** Gives what the writer is told in private. */
    async reply({ ref }: any, text: string, user: object = { id: 'ana', name: 'Ana' }): Promise<string> {
      return (await (await send({ id: crypto.randomUUID(), text, user, ref })).json()).text;
    },
  };
}
