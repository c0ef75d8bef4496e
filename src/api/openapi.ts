import { z } from 'zod';
import { Query } from '../gate/request.ts';
import { PROBLEMS, RETRY_HEADER, type ProblemCode } from './protocol.ts';
import { REQUESTS, RESPONSES, RetryId, WaitQuery } from './schemas.ts';

type SchemaName = keyof typeof REQUESTS | keyof typeof RESPONSES;

interface Operation {
  method: 'get' | 'post';
  path: string;
  operationId: string;
  summary: string;
  query?: z.ZodObject;
  headers?: z.ZodObject;
  body?: SchemaName;
  answers: Record<number, [schema: SchemaName, description: string]>;
  problems?: ProblemCode[];
}

const ANYWHERE: ProblemCode[] = [
  'invalid-request',
  'unauthorized',
  'rate-limited',
  'internal-error',
  'store-unavailable',
];

const Retry = z.object({
  [RETRY_HEADER]: RetryId.optional().describe('A random id. Sending the request again with it counts once.'),
});

const OPERATIONS: Operation[] = [
  {
    method: 'post',
    path: '/v1/reviews',
    operationId: 'openReview',
    summary: 'Open a review',
    headers: Retry.extend({ 'Idempotency-Key': z.string().optional().describe('The same as key.') }),
    body: 'OpenBody',
    answers: {
      200: ['Review', 'Level none: nothing is stored.'],
      201: ['Review', 'The review, new or found by its key.'],
    },
    problems: ['review-not-found', 'key-conflict', 'too-large'],
  },
  {
    method: 'get',
    path: '/v1/reviews',
    operationId: 'listReviews',
    summary: "List this key's reviews, newest first",
    query: Query,
    answers: { 200: ['ReviewPage', 'One page. Pass next as cursor for the one after.'] },
  },
  {
    method: 'get',
    path: '/v1/reviews/{id}',
    operationId: 'getReview',
    summary: 'Read a review, or wait for it to end',
    query: WaitQuery,
    answers: { 200: ['Review', 'The review as it stands.'] },
  },
  {
    method: 'get',
    path: '/v1/reviews/{id}/events',
    operationId: 'listEvents',
    summary: "Read a review's audit trail",
    answers: { 200: ['Events', 'Oldest first.'] },
  },
  {
    method: 'post',
    path: '/v1/reviews/{id}/withdraw',
    operationId: 'withdrawReview',
    summary: 'Take a review back',
    answers: { 200: ['Review', 'The review. One that had ended is unchanged.'] },
  },
  {
    method: 'post',
    path: '/v1/reviews/{id}/claim',
    operationId: 'claimReview',
    summary: 'Use an approval, once',
    headers: Retry,
    body: 'ClaimBody',
    answers: { 200: ['Review', "The approval is this caller's to act on."] },
    problems: ['not-approved', 'already-claimed', 'too-large'],
  },
];

const pointerTo = (name: string): string => `#/components/schemas/${name}`;
const holding = (name: SchemaName, type = 'application/json'): object => ({
  content: { [type]: { schema: { $ref: pointerTo(name) } } },
});

function components(schemas: Record<string, z.ZodType>, io: 'input' | 'output'): object {
  const registry = z.registry<{ id: string }>();
  for (const [id, schema] of Object.entries(schemas)) registry.add(schema, { id });
  const generated = Object.entries(z.toJSONSchema(registry, { io, uri: pointerTo }).schemas);
  return Object.fromEntries(
    generated.map(([id, { $id: _id, $schema: _dialect, ...schema }]) => [id, schema]),
  );
}

function parameters(place: string, shape: z.ZodObject | undefined): object[] {
  const { properties = {} } = shape ? z.toJSONSchema(shape, { io: 'input' }) : {};
  return Object.entries(properties).map(([name, schema]) => ({ name, in: place, schema }));
}

function describe({
  path,
  operationId,
  summary,
  query,
  headers,
  body,
  answers,
  problems = [],
}: Operation): object {
  const hasId = path.includes('{id}');
  const codes = [...ANYWHERE, ...problems, ...(hasId ? ['review-not-found' as const] : [])];
  const refusals = codes.map((code): [number, object] => [
    PROBLEMS[code],
    {
      description: codes.filter((other) => PROBLEMS[other] === PROBLEMS[code]).join(' or '),
      ...holding('Problem', 'application/problem+json'),
    },
  ]);
  const successes = Object.entries(answers).map(([status, [name, description]]): [number, object] => [
    Number(status),
    { description, ...holding(name) },
  ]);
  return {
    operationId,
    summary,
    parameters: [
      ...(hasId ? [{ name: 'id', in: 'path', required: true, schema: { type: 'string' } }] : []),
      ...parameters('query', query),
      ...parameters('header', headers),
    ],
    ...(body && { requestBody: { required: true, ...holding(body) } }),
    responses: Object.fromEntries([...successes, ...refusals]),
  };
}

function generate(): object {
  const paths: Record<string, object> = {};
  for (const operation of OPERATIONS)
    paths[operation.path] = { ...paths[operation.path], [operation.method]: describe(operation) };
  const announcement = {
    summary: 'A review has ended. Signed to Standard Webhooks.',
    requestBody: holding('Announcement'),
    responses: { '2XX': { description: 'Taken. Any other answer is retried.' } },
  };
  return {
    openapi: '3.1.0',
    info: {
      title: 'human-gate',
      version: '1',
      description: 'Ask a person before an agent acts. No route here decides.',
    },
    // Relative to this document, so it holds behind any public URL.
    servers: [{ url: '.' }],
    security: [{ apiKey: [] }],
    paths,
    webhooks: { 'review.ended': { post: announcement } },
    components: {
      securitySchemes: { apiKey: { type: 'http', scheme: 'bearer' } },
      schemas: { ...components(REQUESTS, 'input'), ...components(RESPONSES, 'output') },
    },
  };
}

let document: object | undefined;

/** The OpenAPI document of the `/v1` routes. */
export function describeApi(): object {
  return (document ??= generate());
}
