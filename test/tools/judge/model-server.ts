import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

export type Answer = (response: ServerResponse, body: any) => void;

export const http =
  (status: number, body: unknown = {}, headers: Record<string, string> = {}): Answer =>
  (response) =>
    void response.writeHead(status, headers).end(typeof body === 'string' ? body : JSON.stringify(body));

export const says = (content: unknown, choice = {}, rest = {}) =>
  http(200, {
    choices: [{ message: { role: 'assistant', content }, finish_reason: 'stop', ...choice }],
    ...rest,
  });

export const verdict = (pass: boolean, reason: string) => says(JSON.stringify({ reason, pass }));

/** A chat completions endpoint on loopback. It gives the answers in turn, and then repeats the last. */
export async function startModelServer(...answers: Answer[]) {
  const requests: { url: string | undefined; headers: IncomingMessage['headers']; body: any }[] = [];
  const server = createServer((request, response) => {
    void json(request).then(
      (body) => {
        requests.push({ url: request.url, headers: request.headers, body });
        (answers[requests.length - 1] ?? answers.at(-1)!)(response, body);
      },
      () => response.destroy(),
    );
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  const env = {
    HUMAN_GATE_JUDGE_URL: url,
    HUMAN_GATE_JUDGE_KEY: 'judge-key',
    HUMAN_GATE_JUDGE_MODEL: 'small',
  };
  return { url, env, requests };
}
