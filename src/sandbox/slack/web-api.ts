import type { HttpBindings } from '@hono/node-server';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import { Hono, type Context } from 'hono';
import { takeRule, type FaultState } from './faults.ts';
import { CHAT } from './methods/chat.ts';
import { CONVERSATIONS } from './methods/conversations.ts';
import { FILES } from './methods/files.ts';
import { needScope, optional, TIER, type Args, type Method } from './methods/method.ts';
import { REACTIONS } from './methods/reactions.ts';
import { respond } from './methods/response-url.ts';
import { USERS } from './methods/users.ts';
import { VIEWS } from './methods/views.ts';
import { parseJson } from './parse-json.ts';
import { createRateLimiter } from './rate-limits.ts';
import { Refusal, refuse } from './refusal.ts';
import { APP } from './settings.ts';
import type { Sockets } from './sockets.ts';
import { recordViolation, type Call, type Workspace } from './workspace.ts';

export type Routes = Hono<{ Bindings: HttpBindings }>;
type Exchange = Context<{ Bindings: HttpBindings }>;

const JSON_ARGUMENTS = new Set(['blocks', 'view', 'metadata', 'files', 'attachments']);
const PAYLOAD_ERRORS = /^(invalid_(blocks|arguments|metadata)|no_text|block_mismatch)|_too_(long|large)$/;
const OPEN_SOCKET = 'apps.connections.open';
const METHODS = { ...CHAT, ...CONVERSATIONS, ...REACTIONS, ...USERS, ...VIEWS, ...FILES };

/** The method names that a fault can target. */
export const CALL_NAMES = [...Object.keys(METHODS), OPEN_SOCKET, 'response_url'];

export function webApi(workspace: Workspace, sockets: Sockets, faults: FaultState): Routes {
  const openSocket: Method = { rate: TIER[3], run: () => ({ url: sockets.newUrl() }) };
  const methods = new Map(Object.entries({ ...METHODS, [OPEN_SOCKET]: openSocket }));
  const limit = createRateLimiter(workspace);

  function callMethod(call: Call, token: string | undefined): Response {
    const method = methods.get(call.method) ?? refuse('unknown_method');
    if (!token) refuse('not_authed');
    const kind = token === APP.botToken ? 'bot' : token === APP.appToken ? 'app' : refuse('invalid_auth');
    if (faults.revoked.has(kind)) refuse(kind === 'bot' ? 'token_revoked' : 'invalid_auth');
    if ((kind === 'app') !== (call.method === OPEN_SOCKET)) refuse('not_allowed_token_type');
    if (method.scope) needScope(workspace, method.scope);
    const wait = limit(call, method.rate);
    if (wait === undefined) return json({ ok: true, ...method.run(call.args, workspace) });
    recordViolation(workspace, 'rate-limit', `${call.method} went over its rate limit.`);
    return failure(call, 429, wait);
  }

  function json(body: object, status = 200, headers: Record<string, string> = {}): Response {
    return Response.json(body, {
      status,
      headers: { 'x-oauth-scopes': [...workspace.scopes].join(','), ...headers },
    });
  }

  function failure(call: Call, answer: string | number, retryAfter = 1, extra: object = {}): Response {
    call.error = answer === 429 ? 'ratelimited' : typeof answer === 'number' ? `http_${answer}` : answer;
    const body = { ok: false, error: call.error, ...extra };
    if (answer === 429) return json(body, 429, { 'retry-after': String(retryAfter) });
    if (typeof answer === 'number') return new Response('Slack is having trouble.', { status: answer });
    return json(body, call.method !== 'response_url' ? 200 : answer.endsWith('_url') ? 404 : 400);
  }

  function attempt(call: Call, act: (call: Call) => Response): Response {
    try {
      return act(call);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const detail = `${call.method}: ${error.message}`;
      if (PAYLOAD_ERRORS.test(error.code)) recordViolation(workspace, 'invalid-payload', detail);
      if (error.code.endsWith('_trigger_id')) recordViolation(workspace, 'bad-trigger', detail);
      return failure(call, error.code, undefined, error.fields);
    }
  }

  async function serve(exchange: Exchange, method: string, act: (call: Call) => Response): Promise<Response> {
    const call: Call = { method, args: await argumentsOf(exchange), at: Date.now() };
    workspace.calls.push(call);
    workspace.changes.announce();
    const rule = takeRule(faults, call);
    const acted = rule?.afterActing ? attempt(call, act) : undefined;
    if (rule?.wait) await rule.wait(call);
    if (rule?.answer !== undefined) return failure(call, rule.answer, rule.retryAfter);
    if (!rule?.cut) return acted ?? attempt(call, act);
    call.error = 'connection_reset';
    exchange.env.incoming.socket.destroy();
    return RESPONSE_ALREADY_SENT;
  }

  const routes: Routes = new Hono();
  routes.on(['GET', 'POST'], '/api/:method', (exchange) => {
    const bearer = exchange.req.header('authorization')?.replace(/^Bearer /i, '');
    return serve(exchange, exchange.req.param('method'), (call) =>
      callMethod(call, bearer ?? optional(call.args, 'token')),
    );
  });
  routes.post('/respond/:id', (exchange) =>
    serve(exchange, 'response_url', ({ args }) => {
      respond(exchange.req.param('id'), args, workspace);
      return json({ ok: true });
    }),
  );
  routes.post('/upload/:id', async ({ req }) => {
    const upload = workspace.uploads.get(req.param('id'));
    if (!upload || faults.outage) return new Response('Upload failed', { status: upload ? 503 : 404 });
    const multipart = req.header('content-type')?.startsWith('multipart/');
    const body = multipart ? Object.values(await req.parseBody())[0] : await req.blob();
    upload.content = Buffer.from(await new Blob([body as Blob | string]).arrayBuffer());
    return new Response(`OK - ${upload.content.length}`);
  });
  return routes;
}

async function argumentsOf({ req }: Exchange): Promise<Args> {
  const text = await req.text();
  const body = req.header('content-type')?.includes('json')
    ? parseJson(text)
    : Object.fromEntries(new URLSearchParams(text));
  const entries = Object.entries({ ...req.query(), ...(typeof body === 'object' && body) });
  return Object.fromEntries(
    entries.map(([name, value]) => [
      name,
      JSON_ARGUMENTS.has(name) && typeof value === 'string' ? parseJson(value) : value,
    ]),
  );
}
