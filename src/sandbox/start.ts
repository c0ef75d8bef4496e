import { createServer } from 'node:http';
import { getRequestListener } from '@hono/node-server';
import { createChanges } from './changes.ts';
import { isLocal, listenOnLoopback, LOOPBACK } from './listen.ts';
import { APP_MAILBOX } from './mail/imap.ts';
import { startInbox, type Inbox, type MailOptions } from './mail/inbox.ts';
import { pageRoutes } from './page/routes.ts';
import type { SlackOptions } from './slack/settings.ts';
import { createSlack, type Slack } from './slack/slack.ts';

export interface SandboxOptions extends SlackOptions, MailOptions {
  /** Of the Web API and the page. Defaults to a free one. */
  port?: number | undefined;
  /** The origin of the URLs that it hands out, when a TLS server of yours forwards to `port`. */
  origin?: string | undefined;
  /** How long each `waitFor…` waits before it fails and says what it saw. Defaults to 45 seconds. */
  waitMs?: number | undefined;
}

export interface Sandbox {
  slack: Slack;
  mail: Inbox;
  /** The page that shows the workspace and the inbox. */
  url: string;
  /** The settings that point human-gate at this sandbox. */
  env: Record<string, string>;
  close(): Promise<void>;
}

/** Starts a local Slack and an SMTP inbox on 127.0.0.1. They keep everything in memory. */
export async function startSandbox(options: SandboxOptions = {}): Promise<Sandbox> {
  const changes = createChanges(options.waitMs ?? 45_000);
  const local = createSlack(options, changes);
  const { slack, workspace, routes, sockets, delivery } = local;
  const mail = await startInbox(options, changes);

  routes.route('/', pageRoutes(local, mail.inbox));
  const listener = getRequestListener(routes.fetch, { overrideGlobalObjects: false });
  const server = createServer((request, response) => {
    if (isLocal(request)) void listener(request, response);
    else response.writeHead(403).end('The sandbox answers only to 127.0.0.1 and localhost.');
  });
  server.on('upgrade', sockets.upgrade);
  // Idle connections stay open: closing one can race with a client's next call and fail it.
  server.keepAliveTimeout = 0;
  try {
    const port = await listenOnLoopback(server, options.port ?? 0);
    workspace.origin = options.origin ?? `http://${LOOPBACK}:${port}`;
  } catch (error) {
    await mail.close();
    throw error;
  }

  async function close(): Promise<void> {
    changes.close();
    delivery.close();
    const closed = new Promise((resolve) => server.close(resolve));
    server.closeAllConnections();
    await Promise.all([closed, sockets.close(), mail.close()]);
  }

  let closing: Promise<void> | undefined;
  return {
    slack,
    mail: mail.inbox,
    url: `${workspace.origin}/`,
    env: {
      SLACK_API_URL: slack.apiUrl,
      SLACK_BOT_TOKEN: slack.botToken,
      ...(workspace.mode === 'http'
        ? { SLACK_SIGNING_SECRET: slack.signingSecret }
        : { SLACK_APP_TOKEN: slack.appToken }),
      SMTP_URL: mail.inbox.url,
      ...(mail.inbox.imapUrl && { IMAP_URL: mail.inbox.imapUrl }),
      MAIL_FROM: APP_MAILBOX,
    },
    close: () => (closing ??= close()),
  };
}
