import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { create as contentDisposition } from 'content-disposition';
import { Hono } from 'hono';
import { streamSSE } from 'hono/streaming';
import type { Inbox } from '../mail/inbox.ts';
import type { Mail } from '../mail/mail.ts';
import { redirectMailtos } from '../mail/mailto.ts';
import { lookUp } from '../slack/directory.ts';
import { parseJson } from '../slack/parse-json.ts';
import type { LocalSlack } from '../slack/slack.ts';
import { Act, perform } from './act.ts';
import { renderDocument } from './document.ts';
import { composerHref } from './mail-composer.ts';
import { FRAME_PERMISSIONS } from './mailbox.ts';
import { STYLE } from './style.ts';
import { readVisit } from './visit.ts';

const PAGE_POLICY =
  "default-src 'self'; style-src-attr 'unsafe-inline'; img-src data:; base-uri 'none'; frame-ancestors 'none'";
const MAIL_POLICY = `sandbox ${FRAME_PERMISSIONS}; default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'self'`;
const MAIL_HEAD = '<!doctype html><base target="_blank"><style>body{font-family:Arial,sans-serif}</style>';

export function pageRoutes({ workspace, delivery, sockets }: LocalSlack, inbox: Inbox): Hono {
  const routes = new Hono();
  const mailOf = (id: string): Mail | undefined => inbox.messages()[Number(id) - 1];

  routes.get('/', ({ req }) => {
    const connected =
      workspace.mode === 'http' ? workspace.requestUrl !== undefined : sockets.open.length > 0;
    const page = renderDocument(readVisit(workspace, req.query()), inbox, connected);
    return send(page, 'text/html', { 'content-security-policy': PAGE_POLICY });
  });
  routes.get('/page/style.css', () => send(STYLE, 'text/css'));
  routes.get('/page/:script{(?:main|morph|screen)\\.js}', async ({ req }) => {
    const path = createRequire(import.meta.url).resolve(
      `#built/src/sandbox/page/browser/${req.param('script')}`,
    );
    return send(await readFile(path, 'utf8'), 'text/javascript');
  });
  routes.get('/page/changes', (context) =>
    streamSSE(context, async (stream) => {
      const tell = (): void => void stream.writeSSE({ data: 'changed', retry: 1000 });
      const stop = workspace.changes.listen(tell);
      tell();
      await new Promise<void>((resolve) => stream.onAbort(resolve));
      stop();
    }),
  );
  routes.post('/page/act', async (context) => {
    const { req } = context;
    if (!req.header('origin')) return context.text('Only the sandbox page may act for a person.', 403);
    const act = Act.safeParse(parseJson(await req.text())).data;
    if (!act) return context.text('The sandbox did not understand that.', 400);
    try {
      await perform(
        { workspace, delivery, user: workspace.directory.user(req.query('as') ?? '') },
        inbox,
        act,
      );
      return context.body(null, 204);
    } catch (error) {
      return context.text((error as Error).message, 409);
    }
  });

  routes.get('/archives/:channel/:message', (context) => {
    const { req } = context;
    const channel = lookUp(workspace.directory.channels, req.param('channel'));
    if (!channel) return context.notFound();
    const open = req.query('thread_ts') ?? req.param('message').replace(/^p(\d+)(\d{6})$/, '$1.$2');
    const place =
      channel.kind === 'im' ? { at: 'messages', as: [...channel.members][0] ?? '' } : { at: channel.name };
    return context.redirect(`/?${new URLSearchParams({ ...place, open }).toString()}`);
  });
  routes.get('/files/:id', (context) => {
    const file = workspace.posts
      .flatMap(({ files }) => files)
      .find(({ id }) => id === context.req.param('id'));
    return file ? download(file.name, file.content) : context.notFound();
  });
  routes.get('/mail/:id/html', (context) => {
    const mail = mailOf(context.req.param('id'));
    if (!mail) return context.notFound();
    const visit = readVisit(workspace, context.req.query());
    const html = redirectMailtos(mail.html, (url) => ({
      href: composerHref(visit, mail, url),
      target: '_top',
    }));
    return send(MAIL_HEAD + html, 'text/html', { 'content-security-policy': MAIL_POLICY });
  });
  routes.get('/mail/:id/attachments/:index', (context) => {
    const file = mailOf(context.req.param('id'))?.attachments[Number(context.req.param('index'))];
    return file ? download(file.filename, file.content) : context.notFound();
  });
  return routes;
}

function send(body: BodyInit, type: string, headers: Record<string, string> = {}): Response {
  const always = {
    'cache-control': 'no-store',
    'x-content-type-options': 'nosniff',
    'referrer-policy': 'same-origin',
  };
  return new Response(body, { headers: { 'content-type': `${type}; charset=utf-8`, ...always, ...headers } });
}

function download(name: string, content: Buffer): Response {
  const disposition = contentDisposition(name.toWellFormed());
  return send(new Uint8Array(content), 'application/octet-stream', { 'content-disposition': disposition });
}
