import { writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { simpleParser } from 'mailparser';
import { expect, test } from 'vitest';
import { idIn, LOGIN, MAIL, PDF, PNG, startRelay, submitTo } from '../agents/relay/setup.ts';
import { startProgram } from '../support/command.ts';
import { freePort } from '../support/free-port.ts';
import { lacks, type Program } from '../support/programs.ts';
import { scratchFolder } from '../support/scratch.ts';
import { spawnService } from '../support/service.ts';
import { openEditor, startSlack, submit } from '../support/slack.ts';

const HTML = '<p>Hi Sam,</p><p>We can offer 40% off.</p><img src="cid:logo" alt="Acme">';

const PYTHON = `
import smtplib, sys
from email.message import EmailMessage
port, user, password = sys.argv[1:]
mail = EmailMessage()
mail['From'], mail['To'], mail['Subject'] = 'Ada <${MAIL.from}>', '${MAIL.to}', 'Pricing'
mail.set_content('Hi Sam,\\n\\nWe can offer 40% off.')
mail.add_alternative(open('body.html').read(), subtype='html')
mail.get_payload()[1].add_related(open('logo.png', 'rb').read(), 'image', 'png', cid='<logo>')
mail.add_attachment(open('offer.pdf', 'rb').read(), 'application', 'pdf', filename='offer.pdf')
with smtplib.SMTP('127.0.0.1', int(port), local_hostname='agent') as smtp:
    smtp.login(user, password)
    smtp.send_message(mail)
`;
const NODEMAILER = `
const [port, user, pass] = process.argv.slice(1);
require(${JSON.stringify(createRequire(import.meta.url).resolve('nodemailer'))})
  .createTransport({ host: '127.0.0.1', port, auth: { user, pass } })
  .sendMail({
    from: 'Ada <${MAIL.from}>', to: '${MAIL.to}', subject: 'Pricing', html: { path: 'body.html' },
    attachments: [{ path: 'logo.png', cid: 'logo' }, { path: 'offer.pdf' }],
  });
`;
const IMAGE_PART = `Content-Type: image/png\nContent-ID: <logo>\nContent-Transfer-Encoding: base64\n\n${PNG.toString('base64')}`;
const swaks = (port: string) =>
  [
    [
      '--server',
      `127.0.0.1:${port}`,
      '--ehlo',
      'agent',
      '--auth-user',
      LOGIN.user,
      '--auth-password',
      LOGIN.pass,
    ],
    ['--from', MAIL.from, '--to', MAIL.to, '--h-From', `Ada <${MAIL.from}>`, '--h-Subject', 'Pricing'],
    ['--data', '@offer.eml'],
  ].flat();
/** swaks gives no part a Content-ID, so such a mail is a file that it sends. */
const EML = [
  'From: %FROM_ADDRESS%\nTo: %TO_ADDRESS%\nDate: %DATE%\nMIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=a\n',
  '--a\nContent-Type: multipart/related; boundary=b\n',
  `--b\nContent-Type: text/html\n\n${HTML}\n--b\n${IMAGE_PART}\n--b--`,
  '--a\nContent-Type: application/pdf\nContent-Disposition: attachment; filename=offer.pdf\nContent-Transfer-Encoding: base64\n',
  `${PDF.toString('base64').replace(/.{76}/g, '$&\n')}\n--a--\n`,
].join('\n');

const PROGRAMS: { name: string; needs: Program[]; command(port: string): string[] }[] = [
  {
    name: 'smtplib',
    needs: ['python'],
    command: (port) => ['python3', '-c', PYTHON, port, LOGIN.user, LOGIN.pass],
  },
  { name: 'swaks', needs: ['swaks'], command: (port) => ['swaks', ...swaks(port)] },
  {
    name: 'nodemailer',
    needs: [],
    command: (port) => [process.execPath, '-e', NODEMAILER, port, LOGIN.user, LOGIN.pass],
  },
];

async function startRelayService() {
  const { env: sandbox, ...started } = await startSlack();
  const relayPort = await freePort();
  const env = { ...sandbox, HUMAN_GATE_RELAY_PORT: `${relayPort}`, HUMAN_GATE_CHANNEL: '#outreach-review' };
  const options = { cwd: scratchFolder(), port: Number(env.HUMAN_GATE_PORT), env };
  return { ...started, relayPort, options, service: await spawnService(options) };
}

const cheaper = (text: string) => text.replace('40%', '15%');

for (const { name, needs, command } of PROGRAMS)
  test.skipIf(lacks(...needs))(
    `${name} sends a mail twice, a reviewer edits it, and it arrives once with its files`,
    async () => {
      const { slack, mail, ana, relayPort, service } = await startRelayService();
      const cwd = scratchFolder();
      const files = { 'body.html': HTML, 'logo.png': PNG, 'offer.pdf': PDF, 'offer.eml': EML };
      for (const [file, content] of Object.entries(files)) writeFileSync(join(cwd, file), content);
      const [program = '', ...args] = command(`${relayPort}`);
      for (const _time of [1, 2])
        expect(await startProgram(program, args, { cwd }).exited).toMatchObject({ code: 0 });

      const card = await slack.waitForMessage({ text: 'offer.pdf', button: 'Edit' });
      await slack.waitForSockets(1);
      const modal = await openEditor(ana, card);
      modal.fill('html wording', cheaper(modal.value('html wording')));
      if (name === 'smtplib') {
        // Its mail has a text version too, which would still offer 40%.
        await submit(modal, 'Approve');
        await modal.waitFor({ text: /“html” was edited and “text” was not/ });
        expect(mail.messages()).toEqual([]);
        modal.fill('text', cheaper(modal.value('text')));
      }
      expect(await submit(modal, 'Approve')).toBe('');

      const gate = service.client();
      await expect
        .poll(async () => (await gate.list()).items)
        .toMatchObject([{ action: { status: 'done' } }]);
      expect(mail.messages()).toMatchObject([
        { fromName: 'Ada', subject: 'Pricing', envelope: { to: [MAIL.to] } },
      ]);
      const {
        html,
        text = '',
        attachments,
      } = await simpleParser(mail.messages()[0]!.raw, { keepCidLinks: true });
      expect(String(html).trim()).toBe(cheaper(HTML));
      expect(text).not.toContain('40%');
      expect(attachments).toMatchObject([
        { contentType: 'image/png', cid: 'logo', related: true, content: PNG },
        { contentType: 'application/pdf', filename: 'offer.pdf', content: PDF },
      ]);
    },
  );

test('after kill -9, a process that stood by takes the relay over and knows the message', async () => {
  const { slack, mail, ana, relayPort, service, options } = await startRelayService();
  await spawnService(options);
  const id = idIn(await submitTo(relayPort, MAIL));
  const card = await slack.waitForMessage({ button: 'Approve' });
  await slack.waitForSockets(2);
  await service.stop('SIGKILL');
  await expect.poll(() => submitTo(relayPort, MAIL)).toBe(`250 Queued as ${id}, which is the same message`);
  await ana.click(card, 'Approve');
  expect((await mail.waitForMessage(MAIL.to)).text).toBe(MAIL.text);
});

test('a mail merge with the campaign header is one Slack message', async () => {
  const { slack, relayPort } = await startRelayService();
  const headers = { 'X-Human-Gate-Campaign': 'spring' };
  await Promise.all(
    [1, 2, 3, 4, 5].map((number) =>
      submitTo(relayPort, { ...MAIL, to: `buyer${number}@client.example`, headers }),
    ),
  );
  await slack.waitForMessage({ text: '5 drafts: 5 waiting' });
  expect(slack.messages({ from: 'human-gate' })).toHaveLength(1);
});

test('the review page draws an inline image', async () => {
  const { submit: relay, people, runtime } = await startRelay();
  await relay({ ...MAIL, html: HTML, attachments: [{ filename: 'logo.png', cid: 'logo', content: PNG }] });
  const link = await runtime.desk.link(await people.next(), people.person('ana'));
  const [preview] = /\/preview\/[\w-]+/.exec(await (await fetch(link)).text())!;
  expect(await (await fetch(link + preview)).text()).toContain(
    `src="data:image/png;base64,${PNG.toString('base64')}"`,
  );
});
