import { createServer } from 'node:http';
import { setTimeout as delay } from 'node:timers/promises';
import { getRequestListener, type HttpBindings } from '@hono/node-server';
import { Hono } from 'hono';
import { createBodyBudget } from '../api/body-budget.ts';
import { messageOf, StoreUnavailableError } from '../gate/errors.ts';
import { watchReadiness } from '../operations/readiness.ts';
import type { Feature, FeatureContext } from './feature.ts';
import { handoverRoutes } from './port-handover.ts';
import { holdPort, type Port } from './port.ts';

/** How long closing waits for the page that follows a reviewer's form, and then for that page's script and style. */
const FOLLOW_UP = 3000;
const ASSETS = 500;
/** Longer than proxies keep an idle connection. If the gate closed one first, a request on its way would be lost. */
const KEEP_ALIVE = 65_000;
const MB = 1024 * 1024;
/** For the pages and the bots. `/v1` has a budget of its own, by key, so that neither can hold the other up. */
const BODY_LIMITS = { body: 4 * MB, party: 32 * MB, total: 32 * MB };

const NO_API = 'human-gate serve is not running here. An embedded gate has its port, and has no API.';

export type HttpServer = Omit<Port, 'leave'>;

async function createApp(
  { core, desk, serving }: FeatureContext,
  features: Feature[],
  standsIn: () => boolean,
): Promise<Hono> {
  const storeId = await desk.storeId();
  const app = new Hono();
  const admitBody = createBodyBudget(BODY_LIMITS);
  app.use(async (context, next) => {
    if (!context.req.path.startsWith('/v1/')) await admitBody(context.env as HttpBindings);
    return next();
  });
  app.get('/healthz', (context) =>
    context.json({ status: 'ok', store: storeId, ...(standsIn() && { standIn: true }) }),
  );
  const isReady = watchReadiness(core);
  app.get('/readyz', async (context) => {
    if (standsIn()) return context.json({ status: 'service-down' }, 503);
    return (await isReady())
      ? context.json({ status: 'ready' })
      : context.json({ status: 'store-unavailable' }, 503);
  });
  // Clients retry a 503, so they ride out a restart of `serve`.
  if (!serving) app.all('/v1/*', (context) => context.json({ detail: NO_API }, 503));
  for (const feature of features) if (feature.routes) app.route('/', await feature.routes());
  return app.onError((error, context) => {
    core.log.error({ cause: messageOf(error) }, 'request failed');
    return context.text(
      'The gate could not answer. Nothing was lost: try again.',
      error instanceof StoreUnavailableError ? 503 : 500,
    );
  });
}

/** A proxy may or may not strip the public URL's path. */
function withoutBasePath(url: string, basePath: string): string {
  if (!basePath || !url.startsWith(basePath)) return url;
  const rest = url.slice(basePath.length);
  if (rest === '' || rest.startsWith('?')) return `/${rest}`;
  return rest.startsWith('/') ? rest : url;
}

export async function startHttpServer(context: FeatureContext, features: Feature[]): Promise<HttpServer> {
  const publicUrl = context.coreSettings.HUMAN_GATE_PUBLIC_URL;
  const basePath = publicUrl ? new URL(publicUrl).pathname.replace(/\/$/, '') : '';
  const app = await createApp(context, features, () => port.standsIn());
  if (!context.serving) app.route('/', await handoverRoutes(context.desk.records, () => port.leave()));
  const handle = getRequestListener(app.fetch, { overrideGlobalObjects: false });
  let stayUntil = 0;
  const server = createServer((request, response) => {
    request.url = withoutBasePath(request.url ?? '/', basePath);
    if (request.method === 'GET') stayUntil = Math.min(stayUntil, performance.now() + ASSETS);
    else if (/^\/(r|inbox)\b/.test(request.url)) stayUntil = performance.now() + FOLLOW_UP;
    void handle(request, response);
  });
  server.keepAliveTimeout = KEEP_ALIVE;

  const port: Port = await holdPort(server, context);

  return {
    ...port,
    async close() {
      // An agent closes as soon as it has its answer, which may be before the reviewer's browser has the next page.
      const latest = performance.now() + FOLLOW_UP;
      while (port.isOurs() && performance.now() < Math.min(stayUntil, latest)) await delay(50);
      await port.close();
    },
  };
}
