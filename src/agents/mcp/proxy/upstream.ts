import { Client, SdkErrorCode, SdkHttpError } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { messageOf } from '../../../gate/errors.ts';
import { httpTransport } from './http-transport.ts';

/** The longest that a timer can wait. How long a request may take is for the agent's client to say. */
export const NO_TIMEOUT = 2 ** 31 - 1;

export type UpstreamTarget =
  | { command: string; args: string[]; env: Record<string, string> }
  | { url: URL; headers: Record<string, string> };

/** The MCP server behind the proxy. */
export interface Upstream {
  client: Client;
  /** Aborts when the connection has ended for good. */
  lost: AbortSignal;
  close(): Promise<void>;
}

/** `fetch` says only "fetch failed", and keeps the reason in `cause`. */
export const describeFault = (error: unknown): string =>
  error instanceof TypeError && error.cause ? messageOf(error.cause) : messageOf(error);

/** A 404 to a GET means only that the server has no stream of notifications. */
const isUnknownSession = (error: Error): boolean =>
  error instanceof SdkHttpError &&
  error.status === 404 &&
  error.code !== SdkErrorCode.ClientHttpFailedToOpenStream;

/** The client declares no capabilities, so the agent cannot widen a server's reach with roots of its own. */
export async function connectUpstream(
  target: UpstreamTarget,
  version: string,
  onerror: (error: Error) => void,
): Promise<Upstream> {
  // Arguments and the rest of an address may hold secrets.
  const where = 'url' in target ? target.url.origin : target.command;
  const client = new Client({ name: 'human-gate', version });
  const lost = new AbortController();
  client.onclose = (): void => lost.abort(new Error(`The upstream server (${where}) has stopped.`));
  try {
    await client.connect(
      'url' in target ? httpTransport(target.url, target.headers) : new StdioClientTransport(target),
    );
  } catch (error) {
    await client.close();
    throw new Error(`Could not connect to the upstream server (${where}): ${describeFault(error)}`, {
      cause: error,
    });
  }
  client.onerror = (error): void => {
    onerror(error);
    if (client.transport?.sessionId && isUnknownSession(error))
      lost.abort(new Error(`The upstream server (${where}) has ended this session.`));
  };
  return { client, lost: lost.signal, close: () => client.close() };
}
