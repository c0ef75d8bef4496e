import { randomUUID } from 'node:crypto';
import { attachBytes, encodeBytes, hasAttachments } from '../gate/content/attachments.ts';
import { freezeContent, readContent } from '../gate/content/content.ts';
import type { Json } from '../gate/content/json.ts';
import { InvalidRequestError, StoreUnavailableError } from '../gate/errors.ts';
import { parseRequest, Query, ReportRequest, type Options } from '../gate/request.ts';
import type { AuditEntry } from '../gate/review/audit.ts';
import { MAX_SENT_DETAIL } from '../gate/service/action-detail.ts';
import { notFound } from '../gate/service/commit.ts';
import type { Reviews, StoredReview } from '../gate/service/reviews.ts';
import { clip } from '../gate/text/format.ts';
import { openConnection, UnknownRouteError, type Call, type Service } from './connection.ts';

/** The length of a long poll: below the idle limit of common proxies. */
const POLL_SECONDS = 25;

/** The reviews of one API key in a running service. */
export function connectService(service: Service): Reviews & { close(): Promise<void> } {
  const connection = openConnection(service);
  const review = async (call: Call): Promise<StoredReview> => withBytes(await connection.call(call));

  return {
    async open({ content, level, channel, options }) {
      // Checked here too, because JSON would silently turn a Date into text and drop a function.
      readContent(content);
      const request = { content: encodeBytes(content), gateLevel: level, reviewChannel: channel };
      const send = (given: Options): Promise<StoredReview> =>
        review({ path: '/reviews', body: { ...request, ...withUnits(given) }, retryId: randomUUID() });
      return send(options).catch((error: unknown) => {
        // An older service refuses the option, and a tool's own schema is never worth an error.
        if (!(error instanceof InvalidRequestError) || !options.toolCall || options.schema) throw error;
        return send({ ...options, toolCall: undefined });
      });
    },

    get: async (id) => review({ path: pathOf(id) }),

    async ended(id, signal) {
      // The first request is not held, so a service that is down fails fast. A later restart is waited out.
      let current = await review({ path: pathOf(id), held: 0, signal });
      const poll = { path: `${pathOf(id)}?wait=${POLL_SECONDS}`, held: POLL_SECONDS, signal };
      try {
        while (current.status === 'pending') current = await review(poll);
      } catch (error) {
        if (!(error instanceof StoreUnavailableError)) throw error;
        throw new StoreUnavailableError(`${error.message} Review ${id} goes on: wait for it again.`);
      }
      return current;
    },

    async list(query) {
      const given = Object.entries(parseRequest(Query, query ?? {}, 'query'));
      const pairs = given.flatMap(([name, value]) => (value == null ? [] : [[name, String(value)]]));
      return connection.call({ path: `/reviews?${new URLSearchParams(pairs).toString()}` });
    },

    events: async (id) =>
      (await connection.call<{ items: AuditEntry[] }>({ path: `${pathOf(id)}/events` })).items,
    withdraw: async (id) => review({ path: `${pathOf(id)}/withdraw`, body: {} }),

    async claim(id, content, retryId = randomUUID()) {
      freezeContent(content);
      const body = { content: encodeBytes(content) };
      return { ...(await review({ path: `${pathOf(id)}/claim`, body, retryId })), claimId: retryId };
    },

    async report(id, report) {
      const { detail, ...rest } = parseRequest(ReportRequest, report, 'report');
      const body = { ...rest, detail: detail && clip(detail, MAX_SENT_DETAIL) };
      return review({ path: `${pathOf(id)}/report`, body, isNewRoute: true }).catch((error: unknown) => {
        if (!(error instanceof UnknownRouteError)) throw error;
        return review({ path: pathOf(id) });
      });
    },

    close: async () => connection.close(),
  };
}

function pathOf(id: string): string {
  if (typeof id !== 'string' || !/^\w{1,100}$/.test(id)) throw notFound(id);
  return `/reviews/${id}`;
}

function withUnits({ timeout, remindAfter, rememberRejection, escalate, ...rest }: Options): object {
  const text = (milliseconds: number | undefined): string | undefined =>
    milliseconds === undefined ? undefined : `${milliseconds}ms`;
  return {
    ...rest,
    timeout: text(timeout),
    remindAfter: text(remindAfter),
    rememberRejection: text(rememberRejection),
    escalate: escalate && { ...escalate, after: text(escalate.after) },
  };
}

/** Attachments arrive as base64 and are handed on as Buffers, as a local gate does. */
function withBytes(review: StoredReview): StoredReview {
  if (!review.result || !hasAttachments(review.result.content)) return review;
  const { content, blobs } = freezeContent(review.result.content);
  return { ...review, result: { ...review.result, content: attachBytes(content, blobs) as Json } };
}
