import { McpServer, type CallToolResult } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { GateError, messageOf, STOP_AT_RULE, StoreUnavailableError } from '../../gate/errors.ts';
import type { Review } from '../../gate/gate.ts';
import { TIMED_OUT, withTimeout } from '../../gate/time/timeout.ts';
import type { OwnReviews } from './own-reviews.ts';
import { Report, reportOn } from './report.ts';

const INSTRUCTIONS =
  'Before you send, publish or change anything that a person should see first, pass it to request_review. Then call wait_for_review until the status is no longer pending. Act only when approved is true, and only with the content that comes back.';

/** Clients give up on a call after 60 s, and the model then learns nothing. */
export const ANSWER_WITHIN = 55_000;
const TOO_SLOW = 'The gate did not answer in time. Make the same call again.';

const reviewId = z.string().max(100).describe('As given by request_review or revise_review.');
const draft = {
  content: z
    .union([z.string(), z.record(z.string(), z.unknown())])
    .describe('The whole draft: text, or an object such as {to, subject, body}.'),
  title: z.string().optional().describe('One line that tells the reviewer what this is.'),
  context: z.string().optional().describe('Background for the reviewer. It is not part of the draft.'),
  links: z
    .array(z.object({ label: z.string(), url: z.string() }))
    .optional()
    .describe('Pages that help the reviewer decide, such as the ticket. http or https.'),
  schema: z
    .record(z.string(), z.unknown())
    .optional()
    .describe("JSON Schema of the content. It shapes the reviewer's form, and their edits must fit it."),
};

async function answer(act: () => Promise<Review<unknown>>): Promise<CallToolResult> {
  try {
    const review = await withTimeout(ANSWER_WITHIN, act(), { ref: false });
    if (review === TIMED_OUT) throw new StoreUnavailableError(TOO_SLOW);
    const report = reportOn(review);
    return { content: [{ type: 'text', text: JSON.stringify(report) }], structuredContent: report };
  } catch (error) {
    const code = error instanceof GateError ? error.code : 'fault';
    const advice = code === 'policy-denied' ? ` ${STOP_AT_RULE}` : '';
    return {
      isError: true,
      content: [{ type: 'text', text: `${code}: ${messageOf(error)} Nothing is approved.${advice}` }],
    };
  }
}

/** Four tools, none of which can approve. */
export function createMcpServer(reviews: OwnReviews, version: string): McpServer {
  const server = new McpServer({ name: 'human-gate', version }, { instructions: INSTRUCTIONS });
  server.registerTool(
    'request_review',
    {
      description:
        'Put a draft before a person, who can approve, edit or reject it. Returns at once, usually as pending: then call wait_for_review.',
      inputSchema: z.strictObject(draft),
      outputSchema: Report,
      annotations: { destructiveHint: false },
    },
    (given) => answer(() => reviews.request(given)),
  );
  server.registerTool(
    'wait_for_review',
    {
      description:
        'Wait up to a minute for the answer. People can take much longer: while the status is pending, call this again.',
      inputSchema: z.strictObject({ reviewId }),
      outputSchema: Report,
      annotations: { readOnlyHint: true },
    },
    (given, context) => answer(() => reviews.wait(given.reviewId, context.mcpReq.signal)),
  );
  server.registerTool(
    'revise_review',
    {
      description:
        'Send the next draft to the same people, after they asked for changes or in place of a pending one. Returns a new reviewId to wait for.',
      inputSchema: z.strictObject({ reviewId, ...draft }),
      outputSchema: Report,
      annotations: { destructiveHint: false },
    },
    (given) => answer(() => reviews.revise(given.reviewId, given)),
  );
  server.registerTool(
    'withdraw_review',
    {
      description: 'Take back a pending review that is no longer needed.',
      inputSchema: z.strictObject({ reviewId }),
      outputSchema: Report,
      annotations: { destructiveHint: false, idempotentHint: true },
    },
    (given) => answer(() => reviews.withdraw(given.reviewId)),
  );
  return server;
}
