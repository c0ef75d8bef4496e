import { isUtf8 } from 'node:buffer';
import { STATUS_CODES } from 'node:http';
import { Hono, type HonoRequest } from 'hono';
import { encodeBytes } from '../gate/content/attachments.ts';
import { GateError, InvalidRequestError, messageOf } from '../gate/errors.ts';
import type { Review } from '../gate/gate.ts';
import { autoApprove, readLevel } from '../gate/level.ts';
import type { Log } from '../gate/log.ts';
import { HttpOptions, parseRequest } from '../gate/request.ts';
import { RETRY_KEY_PREFIX } from '../gate/review/indexes.ts';
import type { Reviews, StoredReview } from '../gate/service/reviews.ts';
import { withSignal } from '../gate/time/timeout.ts';
import { findKey, type ApiKey } from './keys.ts';
import { describeApi } from './openapi.ts';
import { PROBLEMS, RETRY_HEADER, type ProblemCode } from './protocol.ts';
import { BodyTooLargeError, readBody } from './read-body.ts';
import { ClaimBody, RetryId, WaitQuery } from './schemas.ts';

interface Api {
  keys: ApiKey[];
  reviewsOf(owner: string): Reviews;
  /** 0 when this key's request may pass, or else the seconds until one may. */
  throttle(owner: string): number;
  log: Log;
}

/** The agents' side. It holds no `Desk`, so no route here can decide or make a link. */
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

  v1.post('/reviews', async ({ req, var: { reviews }, json }) => {
    const { content, gateLevel, reviewChannel: channel, ...given } = await readBody(req.raw);
    const level = readLevel(gateLevel);
    const options = parseRequest(HttpOptions, { ...given, key: keyOf(req, given['key']) }, 'options');
    if (level === 'none') return json(autoApprove(content, options) as object);
    return json(forWire(await reviews.open({ content, level, channel, options })), 201);
  });

  v1.get('/reviews', async ({ req, var: { reviews }, json }) => {
    // A blank one is left out, as a loop's cursor is on its first turn.
    const given = Object.entries(req.query()).filter(([, value]) => value !== '');
    const { limit, ...query } = Object.fromEntries(given);
    return json((await reviews.list({ ...query, limit: limit && Number(limit) })) as object);
  });

  v1.get('/reviews/:id', async ({ req, var: { reviews }, json }) => {
    const { wait } = parseRequest(WaitQuery, req.query(), 'query');
    const id = req.param('id');
    return json(forWire(await (wait ? longPoll(reviews, id, wait, req.raw.signal) : reviews.get(id))));
  });

  v1.get('/reviews/:id/events', async ({ req, var: { reviews }, json }) =>
    json({ items: await reviews.events(req.param('id')) } as object),
  );

  v1.post('/reviews/:id/withdraw', async ({ req, var: { reviews }, json }) =>
    json(forWire(await reviews.withdraw(req.param('id')))),
  );

  v1.post('/reviews/:id/claim', async ({ req, var: { reviews }, json }) => {
    const { content } = parseRequest(ClaimBody, await readBody(req.raw), 'body');
    return json(forWire(await reviews.claim(req.param('id'), content, retryIdOf(req))));
  });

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

function forWire(review: Review): object {
  const { result } = review;
  return result ? { ...review, result: { ...result, content: encodeBytes(result.content) } } : review;
}

function retryIdOf(request: HonoRequest): string | undefined {
  return parseRequest(RetryId.optional(), request.header(RETRY_HEADER), RETRY_HEADER);
}

/** Node reads a header as Latin-1, where curl and most languages send UTF-8. */
function decodeHeader(value: string): string {
  const bytes = Buffer.from(value, 'latin1');
  return isUtf8(bytes) ? bytes.toString() : value;
}

function keyOf(request: HonoRequest, inBody: unknown): unknown {
  // The header's draft standard puts the key in quotes. Most clients do not.
  const inHeader = request
    .header('Idempotency-Key')
    ?.replace(/^"(.*)"$/, '$1')
    .replace(/.+/s, decodeHeader);
  if (inHeader !== undefined && inBody !== undefined && inHeader !== inBody)
    throw new InvalidRequestError('Idempotency-Key and key differ. Send one of them.');
  const retryId = retryIdOf(request);
  return inBody ?? inHeader ?? (retryId && RETRY_KEY_PREFIX + retryId);
}

/** The review once it has ended, or as it stands when the time is up or the caller disconnects. */
function longPoll(reviews: Reviews, id: string, seconds: number, gone: AbortSignal): Promise<StoredReview> {
  return withSignal({ signals: [gone], limit: seconds * 1000 }, (signal) =>
    reviews.ended(id, signal).catch((error: unknown) => {
      if (!signal.aborted) throw error;
      return reviews.get(id);
    }),
  );
}

/** An RFC 9457 problem document. */
export function problem(code: ProblemCode, detail: string, headers: Record<string, string> = {}): Response {
  const status = PROBLEMS[code];
  return Response.json(
    { type: 'about:blank', title: STATUS_CODES[status], status, code, detail },
    { status, headers: { 'Content-Type': 'application/problem+json', ...headers } },
  );
}
