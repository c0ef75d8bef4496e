import type { Gate } from 'human-gate';
import type { Sandbox } from 'human-gate/sandbox';
import { narrate } from '../narrate.ts';
import {
  addFinanceTeam,
  attempt,
  DISCOUNT,
  FOLLOW_UP,
  GOVERNMENT,
  OPTED_OUT,
  REFUND,
  type Attempt,
} from './agent.ts';

/** A script plays the lead, finance and legal. */
export async function playScriptedPolicy(gate: Gate, sandbox: Sandbox): Promise<void> {
  const { slack } = sandbox;
  addFinanceTeam(sandbox);
  const cardIn = (channel: string, { title }: Attempt): ReturnType<typeof slack.waitForMessage> =>
    slack.waitForMessage({ channel, text: title, button: 'Approve' });

  /** `review` resolves to what its people saw. */
  async function scene(heading: string, one: Attempt, review?: () => Promise<string[]>): Promise<void> {
    const [report, seen = []] = await Promise.all([attempt(gate, one), review?.()]);
    narrate(heading, [...seen, report].join('\n'));
  }

  async function approve(name: string, channel: string, one: Attempt): Promise<string> {
    const card = await cardIn(channel, one);
    const why = card.text.split('\n').filter((line) => line.includes(' needs '));
    await slack.person(name).click(card, 'Approve');
    return `The card in ${channel} says: ${why.join(' ')}`;
  }

  await scene('1. A refund under $50 needs nobody.', REFUND);
  await scene(
    '2. The agent offers 60% and asks nobody. The rules ask the lead, then finance.',
    DISCOUNT,
    async () => [
      await approve('ana', '#outreach-review', DISCOUNT),
      await approve('ben', '#finance', DISCOUNT),
    ],
  );
  await scene('3. A government address needs legal too.', GOVERNMENT, async () => [
    await approve('ana', '#outreach-review', GOVERNMENT),
    await approve('chloe', '#legal-private', GOVERNMENT),
  ]);
  await scene('4. The do-not-contact list stops the agent.', OPTED_OUT);
  await scene("5. It stops a reviewer's edit too.", FOLLOW_UP, async () => {
    const card = await cardIn('#outreach-review', FOLLOW_UP);
    const modal = await (await slack.person('ana').openModal(card, 'Edit')).waitFor({ field: 'Decision' });
    modal.fill(/^to$/i, 'robin@contoso.example');
    await modal.select('Decision', 'Approve');
    const { errors } = await modal.submit();
    modal.fill(/^to$/i, 'kim@northwind.example');
    await modal.submit();
    return [
      'Ana changes the recipient to robin@contoso.example.',
      `The form answers: ${Object.values(errors).join(' ')}`,
    ];
  });
}
