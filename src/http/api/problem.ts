import { STATUS_CODES } from 'node:http';
import { PROBLEMS, type ProblemCode } from '../protocol.ts';

/** An RFC 9457 problem document. */
export function problem(code: ProblemCode, detail: string, headers: Record<string, string> = {}): Response {
  const status = PROBLEMS[code];
  return Response.json(
    { type: 'about:blank', title: STATUS_CODES[status], status, code, detail },
    { status, headers: { 'Content-Type': 'application/problem+json', ...headers } },
  );
}
