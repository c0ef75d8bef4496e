import { WebSocket } from 'undici';
import { z } from 'zod';
import { parseJson } from '../../gate/content/json.ts';
import type { Check } from '../../gate/store.ts';
import { TIMED_OUT, withTimeout } from '../../gate/time/timeout.ts';
import { createWebClient } from './web-client.ts';
import type { Workspace } from './workspace.ts';

const HELLO_WITHIN = 15_000;
/** A store's two sockets, and this one. */
const EXPECTED_SOCKETS = 3;
const Hello = z.object({ type: z.literal('hello'), num_connections: z.number().default(1) });

/** Opens a socket, and closes it at Slack's first message, because Slack may send it a running gate's clicks. */
export async function checkSocket(workspace: Workspace, appToken: string): Promise<Omit<Check, 'name'>> {
  const { route, stopped } = workspace;
  const { url = '' } = await createWebClient(appToken, route, stopped).apps.connections.open();
  const socket = new WebSocket(url, route.dispatcher && { dispatcher: route.dispatcher });
  const first = new Promise<unknown>((resolve) => {
    socket.addEventListener('message', ({ data }) => resolve(parseJson(String(data))));
    socket.addEventListener('error', () => resolve(undefined));
    socket.addEventListener('close', () => resolve(undefined));
  });
  const message = await withTimeout(HELLO_WITHIN, first).finally(() => socket.close());

  if (message === undefined || message === TIMED_OUT) {
    const way = route.dispatcher ? 'the proxy in HTTPS_PROXY' : 'your firewall, or set HTTPS_PROXY';
    const detail = `The app token works, but no socket opens to ${new URL(url).host}. Allow WebSockets to Slack in ${way}. Signed HTTP needs none.`;
    return { status: 'fail', detail };
  }
  const hello = Hello.safeParse(message).data;
  if (!hello)
    return {
      status: 'fail',
      detail: "Slack ended the socket at once. Turn on Socket Mode in the app's settings.",
    };
  if (hello.num_connections <= EXPECTED_SOCKETS)
    return { status: 'ok', detail: 'A socket opened, and Slack greeted it.' };
  return {
    status: 'warn',
    detail: `The app has ${hello.num_connections - 1} other sockets, and a store opens two. Another store on this app would take this one's clicks: give each its own app.`,
  };
}
