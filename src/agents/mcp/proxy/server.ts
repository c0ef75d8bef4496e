import { Server, type ServerCapabilities, type ServerContext } from '@modelcontextprotocol/server';
import type { GatedCalls, Requester } from './gated-calls.ts';
import { NO_TIMEOUT, type Upstream } from './upstream.ts';

/** By capability. Only these pass unreviewed: a method that is not known here might act. */
const PASSED = {
  tools: ['tools/list'],
  resources: [
    'resources/list',
    'resources/templates/list',
    'resources/read',
    'resources/subscribe',
    'resources/unsubscribe',
  ],
  prompts: ['prompts/list', 'prompts/get'],
  completions: ['completion/complete'],
  logging: ['logging/setLevel'],
} as const;

const NOTIFICATIONS = [
  'notifications/tools/list_changed',
  'notifications/resources/list_changed',
  'notifications/resources/updated',
  'notifications/prompts/list_changed',
  'notifications/message',
] as const;

function requesterOf({ mcpReq }: ServerContext): Requester {
  const { signal, _meta: { progressToken } = {} } = mcpReq;
  if (progressToken === undefined) return { signal };
  return {
    signal,
    onprogress: (progress) =>
      void mcpReq
        .notify({ method: 'notifications/progress', params: { ...progress, progressToken } })
        .catch(() => {}),
  };
}

/** Looks to a client like the upstream server, with every tool call going through `calls`. */
export function createProxyServer({ client }: Upstream, calls: GatedCalls): Server {
  const offered = client.getServerCapabilities() ?? {};
  const shared = (Object.keys(PASSED) as (keyof typeof PASSED)[]).filter((name) => offered[name]);
  const capabilities: ServerCapabilities = Object.fromEntries(shared.map((name) => [name, offered[name]]));
  const instructions = client.getInstructions();
  const server = new Server(client.getServerVersion() ?? { name: 'human-gate', version: '' }, {
    capabilities,
    ...(instructions !== undefined && { instructions }),
  });

  for (const method of shared.flatMap((name) => PASSED[name]))
    server.setRequestHandler(method, ({ params }, context) =>
      client.request({ method, ...(params && { params }) }, { ...requesterOf(context), timeout: NO_TIMEOUT }),
    );
  if (offered.tools)
    server.setRequestHandler('tools/call', ({ params }, context) => calls.call(params, requesterOf(context)));
  for (const method of NOTIFICATIONS)
    client.setNotificationHandler(method, (notification) => server.notification(notification));
  return server;
}
