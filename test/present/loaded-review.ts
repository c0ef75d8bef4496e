import { onTestFinished } from 'vitest';
import { openRuntime } from '../../src/app/runtime.ts';
import type { Gate } from '../../src/index.ts';
import { deskChannel } from '../support/gate.ts';
import { scratchFolder } from '../support/scratch.ts';

export const mailOffering = (discount: string) => ({
  to: 'sam@prospect.example',
  subject: 'Spring pricing',
  text: `Hi Sam, we can offer ${discount} off.`,
  html: `<p>Hi Sam, we can offer <b>${discount}</b> off.</p>`,
  attachments: [
    { filename: 'offer.pdf', contentType: 'application/pdf', content: 'PDF' },
    { filename: 'terms.pdf', path: '/srv/terms.pdf' },
  ],
});

/** Options that, with a second round and a few answers, give a review every section. */
export const LOADED = {
  requestedBy: 'The CEO',
  context: 'Our margin is thin.',
  recipients: ['kim@prospect.example'],
  findings: [{ code: 'tone', severity: 'warn', detail: 'Reads as pushy.', source: 'model' }],
  quorum: 2,
} satisfies Parameters<Gate['open']>[3];

/** Round two of a review that the API key `sales` opened, with an objection, a comment, a remark and an edit. */
export async function loadedReview() {
  const people = deskChannel();
  const runtime = await openRuntime({
    config: { dataDir: scratchFolder(), channels: [people.channel] },
    listens: false,
  });
  onTestFinished(() => runtime.close());
  await runtime.startWorkers();
  const agent = runtime.reviewsFor({ owner: 'sales' });
  const open = async (discount: string, options: object) => {
    await agent.open({ content: mailOffering(discount), level: 'all', channel: 'desk:sales', options });
    return people.next();
  };

  const first = await open('60%', { ...LOADED, campaign: 'spring', stages: [{ channel: 'desk:legal' }] });
  await people.answer(first, 'ana', {
    verdict: 'request-changes',
    reason: 'Far too generous.',
    comments: [
      { severity: 'blocker', text: 'Name the plan.', anchor: { path: '/text', quote: 'we can offer' } },
      { severity: 'minor', text: 'Say when it ends.' },
    ],
  });
  const second = await open('40%', { revises: first.id, findings: LOADED.findings });
  const { view } = await people.answer(second, 'ben', {
    content: { ...(second.content as object), text: 'Hi Sam, we can offer 15% off.' },
    comments: [{ severity: 'nit', text: 'Warmer, please.' }],
  });
  return { people, view: view! };
}
