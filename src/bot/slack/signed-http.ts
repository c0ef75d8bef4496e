import { isValidSlackRequest, type App } from '@slack/bolt';
import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { EVENTS_PATH } from '../../channels/slack/manifest.ts';
import { parseObject } from '../../gate/content/json.ts';
import { messageOf } from '../../gate/errors.ts';
import type { Log } from '../../gate/log.ts';

const MAX_BODY_BYTES = 4 * 1024 * 1024;
const MAX_SKEW_SECONDS = 5 * 60;

function isSigned(signingSecret: string, body: string, headers: Headers): boolean {
  const timestamp = Number(headers.get('x-slack-request-timestamp') ?? NaN);
  const signature = headers.get('x-slack-signature') ?? '';
  // Bolt refuses an old timestamp, but not one in the future.
  return (
    timestamp <= Date.now() / 1000 + MAX_SKEW_SECONDS &&
    isValidSlackRequest({
      signingSecret,
      body,
      headers: { 'x-slack-signature': signature, 'x-slack-request-timestamp': timestamp },
    })
  );
}

/** Events are JSON, interactions are JSON in a form field, and commands are a form. */
function readPayload(body: string, contentType = ''): Record<string, unknown> | undefined {
  if (contentType.startsWith('application/json')) return parseObject(body);
  const form = Object.fromEntries(new URLSearchParams(body));
  return form['payload'] === undefined ? form : parseObject(form['payload']);
}

export function signedRoutes(app: App, signingSecret: string, log: Log): Hono {
  const limit = bodyLimit({
    maxSize: MAX_BODY_BYTES,
    onError: (context) => context.text('The body is over 4 MB.', 413),
  });
  // The gate's listener logs an error and answers it, where Hono would print it.
  const routes = new Hono().onError((error) => Promise.reject(error));
  return routes.post(EVENTS_PATH, limit, async (context) => {
    const text = await context.req.text();
    if (!isSigned(signingSecret, text, context.req.raw.headers)) {
      log.warn({}, "Slack request refused: check SLACK_SIGNING_SECRET and this machine's clock");
      return context.text('The signature is wrong, or not from the last five minutes.', 401);
    }
    const body = readPayload(text, context.req.header('content-type'));
    if (!body) return context.text('The body is not a Slack payload.', 400);
    if (body['type'] === 'url_verification') return context.json({ challenge: body['challenge'] });

    // The response is sent when the listener acknowledges, and the listener keeps running.
    return new Promise<Response>((resolve) => {
      const ack = async (answer?: unknown): Promise<void> =>
        resolve(answer ? context.json(answer) : context.body(null));
      app.processEvent({ body, ack }).then(
        () => ack(),
        (error: unknown) => {
          log.warn({ cause: messageOf(error) }, 'Slack request not understood');
          resolve(context.text('The body is not a Slack payload.', 400));
        },
      );
    });
  });
}
