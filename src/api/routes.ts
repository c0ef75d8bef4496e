import { STATUS_CODES } from 'node:http';
import { Hono } from 'hono';
import { GateError, messageOf } from '../gate/errors.ts';
import type { Log } from '../gate/log.ts';
import type { Reviews } from '../gate/service/reviews.ts';
import { findKey, type ApiKey } from './keys.ts';
import { describeApi } from './openapi.ts';
import { OPERATIONS } from './operations.ts';
import { PROBLEMS, type ProblemCode } from './protocol.ts';
import { BodyTooLargeError } from './read-body.ts';

interface Api {
  keys: ApiKey[];
  reviewsOf(owner: string): Reviews;
  /** 0 when this key's request may pass, or else the seconds until one may. */
  throttle(owner: string): number;
  log: Log;
}

/** The routes for agents. They get no `Desk`, so no route here can decide or make a link. */
export function apiRoutes(api: Api): Hono {
  const v1 = new Hono<{ Variables: { reviews: Reviews } }>();

  v1.use(async (context, next) => {
    const key = findKey(api.keys, context.req.header('Authorization'));
    if (!key) {
      const advice = 'Send an API key of this service as "Authorization: Bearer KEY".';
      return problem('unauthorized', advice, { 'WWW-Authenticate': 'Bearer' });
    }
    const seconds = api.throttle(key.name);
    if (seconds > 0) {
      const advice = `This key is over HUMAN_GATE_RATE_LIMIT. Try again in ${seconds} s.`;
      return problem('rate-limited', advice, { 'Retry-After': String(seconds) });
    }
    context.set('reviews', api.reviewsOf(key.name));
    context.header('Cache-Control', 'no-store');
    context.header('X-Content-Type-Options', 'nosniff');
    return next();
  });

  for (const operation of OPERATIONS) {
    v1.on(
      operation.method,
      operation.path.replace('{id}', ':id'),
      async ({ req, var: { reviews }, json }) => {
        const [status, body] = await operation.handle(req, reviews, req.param('id') ?? '');
        return json(body, status);
      },
    );
  }

  v1.all('*', () => problem('route-not-found', 'There is no such route. /openapi.json lists them.'));

  v1.onError((error) => {
    if (error instanceof BodyTooLargeError) return problem('too-large', error.message);
    if (error instanceof GateError && error.code in PROBLEMS)
      return problem(error.code as ProblemCode, error.message);
    api.log.error({ cause: messageOf(error) }, 'request failed');
    return problem('internal-error', "The gate could not answer. The service's log says why.");
  });

  return new Hono().get('/openapi.json', (context) => context.json(describeApi())).route('/v1', v1);
}

/** An RFC 9457 problem document. */
function problem(code: ProblemCode, detail: string, headers: Record<string, string> = {}): Response {
  const status = PROBLEMS[code];
  return Response.json(
    { type: 'about:blank', title: STATUS_CODES[status], status, code, detail },
    { status, headers: { 'Content-Type': 'application/problem+json', ...headers } },
  );
}
