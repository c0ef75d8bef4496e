// What the routes and their client agree on.

/** The header that makes a retried open or claim count only once. */
export const RETRY_HEADER = 'Retry-Id';

/** A client that sends it knows the codes in `NEWER_CODES`. */
export const VERSION_HEADER = 'Human-Gate-Version';
export const PROTOCOL_VERSION = '2';

/** Room for 10 MB of attachments in base64, and the content. */
export const MAX_BODY_BYTES = 16 * 1024 * 1024;

export const MAX_WAIT_SECONDS = 60;

/** The HTTP status of each problem's `code`. */
export const PROBLEMS = {
  'invalid-request': 400,
  'invalid-config': 400,
  unauthorized: 401,
  'policy-denied': 403,
  'review-not-found': 404,
  'route-not-found': 404,
  'key-conflict': 409,
  'not-approved': 409,
  'already-claimed': 409,
  'too-large': 413,
  'rate-limited': 429,
  'internal-error': 500,
  'store-unavailable': 503,
} as const;

export type ProblemCode = keyof typeof PROBLEMS;

/** The first clients, which send `Retry-Id` and no version, retry a code that they do not know. */
export const NEWER_CODES: readonly ProblemCode[] = ['policy-denied', 'invalid-config'];
