import type { Gate } from 'human-gate';
import type { Sandbox } from 'human-gate/sandbox';
import { BACKUP_REVIEWER, SLACK_UNREACHABLE, TOO_GENEROUS, UNFINISHED, URGENT } from './errands.ts';
import { reachOut, type Errand } from './outreach-agent.ts';
import { narrate } from './narrate.ts';

/** A script plays the reviewers, through the same buttons, modals, threads and pages that people use. */
export async function playScripted(gate: Gate, { slack, mail }: Sandbox): Promise<void> {
  const ana = slack.person('ana');
  const cardFor = ({ draft }: Errand): ReturnType<typeof slack.waitForMessage> =>
    slack.waitForMessage({ text: draft.subject, button: 'Reject' });

  async function scene(heading: string, errand: Errand, review: () => Promise<unknown>): Promise<void> {
    const [report] = await Promise.all([reachOut(gate, errand), review()]);
    narrate(heading, report);
  }

  await scene('1. An edit: the reviewer lowers the discount in the Slack modal.', TOO_GENEROUS, async () => {
    const modal = await (
      await ana.openModal(await cardFor(TOO_GENEROUS), 'Edit')
    ).waitFor({ field: 'Decision' });
    modal.fill('body', TOO_GENEROUS.draft.body.replace('40%', '15%'));
    await modal.select('Decision', 'Approve');
    await modal.submit();
  });

  const { text } = await slack.waitForMessage({ text: /Sent\./ });
  narrate(
    'The agent reported back, and the card in Slack now says:',
    /^.*Approved.*\n.*Sent\./m.exec(text)?.[0] ?? text,
  );

  await scene("2. A rejection: the reviewer replies in the card's thread.", UNFINISHED, async () => {
    await ana.reply(await cardFor(UNFINISHED), 'reject: we cannot promise that');
  });

  await scene(
    '3. An email fallback: the bot is not in #general, so the review goes out by mail.',
    SLACK_UNREACHABLE,
    async () => {
      const [link = ''] = (await mail.waitForMessage(BACKUP_REVIEWER)).links;
      await approveOnPage(link);
    },
  );

  await scene(
    '4. A timeout: nobody answers within five seconds.',
    { ...URGENT, options: { timeout: '5s' } },
    () => cardFor(URGENT),
  );
}

/** Sends the review page's form with Approve chosen, as a browser without scripts would. */
async function approveOnPage(link: string): Promise<void> {
  const page = await (await fetch(link)).text();
  const hidden = page.matchAll(/<input type="hidden" name="([\w-]+)" value="([^"]*)"/g);
  const form = new URLSearchParams([
    ...Array.from(hidden, ([, name = '', value = '']) => [name, value]),
    ['choice', 'approve'],
    ['step', 'send'],
  ]);
  const response = await fetch(link, { method: 'POST', body: form });
  if (!response.ok) throw new Error(`The review page answered ${response.status}.`);
}
