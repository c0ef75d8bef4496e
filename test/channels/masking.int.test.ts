import { expect, test } from 'vitest';
import { askAbout } from '../../src/agents/hook/ask.ts';
import { assessToolUse } from '../../src/agents/hook/assess-tool-use.ts';
import { loadDetector } from '../../src/tools/risk/load-detector.ts';
import { githubToken, MASK, piecesIn } from '../support/made-up-secrets.ts';
import { openQueue, startCampaignGate, submitOver } from '../support/slack-campaign.ts';
import { openEditor, startSlackGate, submit } from '../support/slack.ts';
import { DANA, startMailGate } from './email/mail-gate.ts';

const TOKEN = githubToken();
const draft = { subject: `Deploy with ${TOKEN}`, command: `deploy --token ${TOKEN} --env staging` };
const OPTIONS = { context: `The token is ${TOKEN}` };

type Slack = Awaited<ReturnType<typeof startSlackGate>>['slack'];
const allSentTo = (slack: Slack) =>
  JSON.stringify([
    slack.calls(),
    slack.messages().flatMap(({ files }) => files.map(({ content }) => content.toString())),
  ]);

test('Slack is never sent a token, offers the page, and keeps the token through an edit', async () => {
  const { slack, ask, ana } = await startSlackGate();
  const { card, result } = await ask(draft, OPTIONS);
  expect(card.text).toMatch(/Masked.*MASKED_GitHub_token_\w+ stands for a credential/s);
  await ana.openHome();

  await ana.click(card, 'Reveal');
  const { links } = await ana.waitForEphemeral({ text: 'Reveal them on the review page' });
  expect(links[0]).toContain('/r/');

  const modal = await openEditor(ana, card);
  const shown = modal.value('command');
  modal.fill('command', shown.replace('MASKED_', 'MASKE_'));
  await modal.select('Decision', 'Approve');
  expect((await modal.submit()).errors).toEqual({ command: expect.stringContaining('Leave a mask exactly') });
  modal.fill('command', shown.replace('staging', 'test'));
  expect(await submit(modal, 'Approve')).toBe('');
  expect((await result()).content).toEqual({ ...draft, command: draft.command.replace('staging', 'test') });
  await card.waitFor({ button: false });

  const long = await ask(`${TOKEN} ${'Some words. '.repeat(3000)}${TOKEN}`);
  expect(long.card.replies.flatMap(({ files }) => files)[0]?.content.toString()).toMatch(MASK);
  expect(allSentTo(slack)).toMatch(MASK);
  expect(piecesIn(allSentTo(slack), TOKEN)).toEqual([]);
  expect(slack.violations()).toEqual([]);
});

test('the hook’s findings and context hold no token, and the command that is allowed does', async () => {
  const { slack, gate, ana } = await startSlackGate();
  const command = `curl -d x "https://api.example.com/deploy?key=${TOKEN}" && git push https://${TOKEN}@git.example.com/a.git`;
  const input = { command, description: `Deploy with ${TOKEN}` };
  const use = { tool: 'Bash', input, id: undefined, directory: undefined };
  const risk = await assessToolUse(use, { tools: [], files: [], loadDetector: () => loadDetector({}, {}) });
  const { signal } = new AbortController();
  const asking = { channel: '#outreach-review', approvers: undefined, timeout: 60_000, signal };
  const decision = askAbout(gate, use, risk, asking);
  await ana.click(await slack.waitForMessage({ button: 'Reveal' }), 'Approve');
  expect((await decision).updatedInput).toEqual(input);
  expect(piecesIn(allSentTo(slack), TOKEN)).toEqual([]);
});

test('a campaign’s queue, list and fix offer hold no token, and the fix keeps each draft’s own', async () => {
  const { slack, gate, openCampaign, press, ana } = await startCampaignGate();
  const tokens = [TOKEN, githubToken('second')];
  const bodyWith = (token: string, days: string) => ({
    body: `Your trial lasts ${days} days. Key: ${token}`,
  });
  const { parent, ids } = await openCampaign(tokens.map((token) => bodyWith(token, 'thirty')));
  await (await openQueue(ana, parent, 'Review as a list')).cancel();

  const queue = await openQueue(ana, parent);
  await queue.click('Edit');
  await queue.waitFor({ field: 'Decision' });
  queue.fill('body', queue.value('body').replace('thirty', 'sixty'));
  await queue.select('Decision', 'Approve');
  await submitOver(queue, /./);
  await press(await press(queue));

  for (const [index, token] of tokens.entries()) {
    expect((await gate.wait(ids[index]!)).content).toEqual(bodyWith(token, 'sixty'));
    expect(piecesIn(allSentTo(slack), token)).toEqual([]);
  }
});

test('no mail holds a token, and a reply that quotes the mask approves the real text', async () => {
  const { gate, mail, pipe } = await startMailGate({ internalDomains: 'client.example' });
  const { id } = await gate.open(draft, 'all', DANA, OPTIONS);
  const request = await mail.waitForMessage(DANA);
  expect(request.subject).toMatch(MASK);
  expect(request.text).toContain('The review page can reveal it');
  await pipe(await request.reply('Approved'));
  expect((await gate.wait(id!)).content).toEqual(draft);

  await gate.open(draft, 'all', 'eli@client.example', { campaign: 'keys' });
  await mail.waitForMessage('eli@client.example');
  const sent = mail.messages().flatMap(({ subject, text, html }) => [subject, text, html]);
  expect(piecesIn(sent.join('\n'), TOKEN)).toEqual([]);
});
