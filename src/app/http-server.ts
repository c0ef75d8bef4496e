import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';
import { getRequestListener } from '@hono/node-server';
import { Hono } from 'hono';
import { messageOf, StoreUnavailableError } from '../gate/errors.ts';
import { watchReadiness } from '../operations/readiness.ts';
import { serverUrl } from './core-settings.ts';
import type { Feature, FeatureContext } from './feature.ts';
import { watchSiblingProcess } from './sibling-process.ts';

const TAKEOVER_INTERVAL = 500;
/** How long closing waits for the page that follows a reviewer's form, and then for that page's script and style. */
const FOLLOW_UP = 3000;
const ASSETS = 500;

export interface HttpServer {
  url: string;
  /** Whether another process on the same store holds the port. */
  shared: boolean;
  /** Why no gate on this store answers at `url`, or `undefined` if one does. */
  problem(): Promise<string | undefined>;
  close(): Promise<void>;
}

async function createApp({ core, desk }: FeatureContext, features: Feature[]): Promise<Hono> {
  const storeId = await desk.storeId();
  const app = new Hono();
  app.get('/healthz', (context) => context.json({ status: 'ok', store: storeId }));
  const isReady = watchReadiness(core);
  app.get('/readyz', async (context) =>
    (await isReady())
      ? context.json({ status: 'ready' })
      : context.json({ status: 'store-unavailable' }, 503),
  );
  for (const feature of features) if (feature.routes) app.route('/', await feature.routes());
  return app.onError((error, context) => {
    core.log.error({ cause: messageOf(error) }, 'request failed');
    return context.text(
      'The gate could not answer. Nothing was lost: try again.',
      error instanceof StoreUnavailableError ? 503 : 500,
    );
  });
}

/** Listens, or stands by while another process on the same store has the port, and takes it over once it is free. */
export async function startHttpServer(context: FeatureContext, features: Feature[]): Promise<HttpServer> {
  const {
    HUMAN_GATE_HOST: host,
    HUMAN_GATE_PORT: port,
    HUMAN_GATE_PUBLIC_URL: publicUrl,
  } = context.coreSettings;
  const basePath = publicUrl ? new URL(publicUrl).pathname.replace(/\/$/, '') : '';
  const handle = getRequestListener((await createApp(context, features)).fetch, {
    overrideGlobalObjects: false,
  });
  let stayUntil = 0;
  const server = createServer((request, response) => {
    // A proxy may or may not strip the public URL's path.
    if (basePath && request.url?.startsWith(`${basePath}/`)) request.url = request.url.slice(basePath.length);
    if (request.method === 'GET') stayUntil = Math.min(stayUntil, performance.now() + ASSETS);
    else if (/^\/(r|inbox)\b/.test(request.url ?? '')) stayUntil = performance.now() + FOLLOW_UP;
    void handle(request, response);
  });

  let binding = bind(server, port, host);
  let error = await binding;
  const rebind = async (): Promise<void> => {
    await binding;
    if (!server.listening)
      error = await (binding = binding.then(() => (server.listening ? undefined : bind(server, port, host))));
  };
  const timer = error && setInterval(() => void rebind(), TAKEOVER_INTERVAL);
  const url = serverUrl(host, error ? port : (server.address() as AddressInfo).port);

  const heldBySibling = watchSiblingProcess(url, await context.desk.storeId());

  async function problem(): Promise<string | undefined> {
    if (server.listening || (error?.code === 'EADDRINUSE' && (await heldBySibling()))) return undefined;
    await rebind();
    if (server.listening) return undefined;
    return error?.code === 'EADDRINUSE'
      ? `Port ${port} is held by another program, or by a gate on another store. Set HUMAN_GATE_PORT to a free port.`
      : `Cannot listen on ${host}:${port} (${error?.code}). Check HUMAN_GATE_HOST and HUMAN_GATE_PORT.`;
  }

  return {
    url,
    shared: error !== undefined,
    problem,
    async close() {
      clearInterval(timer);
      await binding;
      if (!server.listening) return;
      // An agent closes as soon as it has its answer, which may be before the reviewer's browser has the next page.
      const latest = performance.now() + FOLLOW_UP;
      while (performance.now() < Math.min(stayUntil, latest)) await delay(50);
      // A reviewer's request that is under way gets a moment to finish.
      const cutOff = setTimeout(() => server.closeAllConnections(), 1000);
      const closeIdle = setInterval(() => server.closeIdleConnections(), 50);
      await new Promise((resolve) => server.close(resolve));
      clearTimeout(cutOff);
      clearInterval(closeIdle);
    },
  };
}

function bind(server: Server, port: number, host: string): Promise<NodeJS.ErrnoException | undefined> {
  return once(server.listen(port, host), 'listening').then(
    () => undefined,
    (error: NodeJS.ErrnoException) => error,
  );
}
