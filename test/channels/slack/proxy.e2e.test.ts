import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer as createHttpServer } from 'node:http';
import { connect, type AddressInfo, type Server } from 'node:net';
import { join } from 'node:path';
import { pipeline, type Duplex } from 'node:stream';
import { createServer as createTlsServer } from 'node:tls';
import { describe, expect, onTestFinished, test } from 'vitest';
import { diagnose } from '../../../src/app/diagnose.ts';
import { localhostCertificate } from '../../support/certificate.ts';
import { runCommand } from '../../support/command.ts';
import { freePort } from '../../support/free-port.ts';
import { lacks } from '../../support/programs.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { startSlack } from '../../support/slack.ts';

async function listen(server: Server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return (server.address() as AddressInfo).port;
}

const forward = (client: Duplex, port: number) =>
  pipeline(client, connect(port, '127.0.0.1'), client, () => {});

/** The sandbox behind TLS at a port where nothing listens, so that only the proxy, which knows better, can reach it. */
async function startProxiedSlack() {
  const { key, certificate } = localhostCertificate();
  const [port, closedPort] = [await freePort(), await freePort()];
  const files = { key: readFileSync(key), cert: readFileSync(certificate) };
  const tlsPort = await listen(createTlsServer(files, (client) => forward(client, port)));
  const proxy = createHttpServer().on('connect', ({ headers }, client: Duplex) => {
    if (headers['proxy-authorization'] !== `Basic ${btoa('gate:hunter2')}`)
      return void client.on('error', () => {}).end('HTTP/1.1 407 Who are you\r\n\r\n');
    client.write('HTTP/1.1 200 OK\r\n\r\n');
    forward(client, tlsPort);
  });
  const proxyHost = `127.0.0.1:${await listen(proxy)}`;
  const started = await startSlack({ port, origin: `https://localhost:${closedPort}` });
  return { ...started, certificate, proxyHost, proxyUrl: `http://gate:hunter2@${proxyHost}` };
}

async function slackFindings(environment: Record<string, string>) {
  const checks = await diagnose({ config: { dataDir: scratchFolder() }, environment });
  return checks.map(({ status, name, detail }) => `${status} ${name}: ${detail}`).join('\n');
}

describe.skipIf(lacks('openssl'))('behind HTTPS_PROXY', () => {
  test('the card, its file, the socket and doctor all go through the proxy', async () => {
    const { slack, ana, env, certificate, proxyUrl } = await startProxiedSlack();
    const launch = {
      cwd: scratchFolder(),
      env: { ...env, HTTPS_PROXY: proxyUrl, NODE_EXTRA_CA_CERTS: certificate },
    };
    writeFileSync(join(launch.cwd, 'draft.txt'), 'word '.repeat(6000));
    const asking = runCommand(
      ['ask', 'draft.txt', '--level', 'all', '--channel', '#outreach-review'],
      launch,
    );
    const card = await slack.waitForMessage({ button: 'Approve' });
    expect(card.replies.flatMap(({ files }) => files)).toHaveLength(1);
    await slack.waitForSockets();
    await ana.click(card, 'Approve');
    expect(await asking).toMatchObject({ code: 0 });
    expect((await runCommand(['doctor'], launch)).stdout).toMatch(/^ok +Slack events +A socket opened/m);
  });

  test('doctor says what stands between the gate and Slack', async () => {
    const { env, proxyHost, proxyUrl } = await startProxiedSlack();
    const cases: [Record<string, string>, RegExp][] = [
      [{}, /^fail Slack token: .*ECONNREFUSED.*HTTPS_PROXY/m],
      [{ HTTPS_PROXY: proxyUrl, NO_PROXY: 'localhost' }, /^fail Slack token: .*ECONNREFUSED/m],
      [{ https_proxy: proxyHost }, /^fail Slack token: .*407.*password in HTTPS_PROXY/m],
      [{ HTTPS_PROXY: proxyUrl }, /^fail Slack token: .*NODE_EXTRA_CA_CERTS/m],
      [
        { HTTPS_PROXY: `ftp://gate:hunter2@${proxyHost}` },
        /^fail settings: HTTPS_PROXY.*must be an HTTP proxy/m,
      ],
    ];
    for (const [proxy, advice] of cases) {
      const findings = await slackFindings({ ...env, ...proxy });
      expect(findings).toMatch(advice);
      expect(findings).not.toContain('hunter2');
    }
  });
});

test('a sandbox on plain HTTP is reached without the proxy', async () => {
  const { env } = await startSlack();
  const proxy = `http://127.0.0.1:${await freePort()}`;
  expect(await slackFindings({ ...env, HTTPS_PROXY: proxy })).toMatch(/^ok Slack events/m);
});

test('doctor fails when the Web API works and sockets are blocked, and leaves none open', async () => {
  const { slack, env } = await startSlack();
  slack.faults.blockSockets();
  expect(await slackFindings(env)).toMatch(/^fail Slack events: .*Allow WebSockets/m);
  slack.faults.clear();
  expect(await slackFindings(env)).toMatch(/^ok Slack events/m);
  await slack.waitForSockets(0);
});
