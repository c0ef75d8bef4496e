import { setTimeout as delay } from 'node:timers/promises';
import type { Gate } from 'human-gate';
import type { Sandbox } from 'human-gate/sandbox';
import { narrate } from '../narrate.ts';
import { runCampaign } from './agent.ts';
import { DRAFTS, FAULTS, SLIP } from './drafts.ts';

type Person = ReturnType<Sandbox['slack']['person']>;
type Modal = Awaited<ReturnType<Person['openModal']>>;

/** The gate takes a quicker press for the second half of a double click. */
const READING_TIME = 1100;
const SETTLED = /^(Review[ :]|Fix it|Nothing to list|All done|Nearly done)/;

/** A script plays two reviewers, through the same message and modals that people use. */
export async function playScriptedCampaign(gate: Gate, { slack }: Sandbox): Promise<void> {
  const faults = [...FAULTS].map(([index, { reason }]) => ({ to: DRAFTS[index]?.to ?? '', reason }));
  let presses = 0;
  const counted = <T>(action: Promise<T>): Promise<T> => (presses++, action);

  async function press(modal: Modal): Promise<void> {
    await delay(READING_TIME);
    await counted(modal.submit());
    await modal.waitFor({ title: SETTLED });
  }

  /** Submits the form that lies over the queue. A slow machine puts "Saved" over that in turn. */
  async function submitForm(modal: Modal, news: string): Promise<void> {
    await counted(modal.submit());
    await modal.waitFor({ title: /^(?!Saving$)/ });
    while (!SETTLED.test(modal.title) && modal.isOpen) await modal.cancel();
    await modal.waitFor({ text: news });
  }

  async function decide(modal: Modal): Promise<void> {
    const fault = faults.find(({ to }) => modal.text.includes(`to: ${to}`));
    if (!fault) return press(modal);
    await counted(modal.click('Reject'));
    (await modal.waitFor({ field: 'Reason' })).fill('Reason', fault.reason);
    await submitForm(modal, `✓ Rejected: ${DRAFTS.find(({ to }) => to === fault.to)?.subject}`);
  }

  async function review(): Promise<void> {
    const parent = await slack.waitForMessage({ text: `${DRAFTS.length} waiting`, button: 'Review next' });
    const open = async (name: string, label: string): Promise<Modal> =>
      (await counted(slack.person(name).openModal(parent, label))).waitFor({ title: SETTLED });
    narrate(`1. One message: the agent asks about ${DRAFTS.length} drafts.`, parent.text);

    const anas = await open('ana', 'Review next');
    await counted(anas.click('Edit'));
    await anas.waitFor({ field: 'Decision' });
    anas.fill('body', anas.value('body').replace(SLIP.was, SLIP.now));
    await counted(anas.select('Decision', 'Approve'));
    await submitForm(anas, 'Make the same change');
    narrate('2. Fix once: Ana mends a word in the first draft.', anas.text);
    await press(anas);

    const bens = await open('ben', 'Review next');
    await Promise.all(
      [anas, bens].map(async (modal) => {
        for (let turn = 0; turn < 3; turn++) await decide(modal);
      }),
    );
    narrate('3. The queue: Ana and Ben get different drafts, and one press approves each.', bens.text);
    await Promise.all([anas.cancel(), bens.cancel()]);

    const list = await open('ana', 'Review as a list');
    for (let screen = 0; list.title !== 'All done' && screen < DRAFTS.length; screen++) {
      const shown = list.text.split(/^\d+\. /m).slice(1);
      for (const [index, text] of shown.entries()) {
        if (faults.some(({ to }) => text.includes(`to: ${to}`)))
          await counted(list.select(`Draft ${index + 1}`, 'Leave this one out'));
      }
      await (shown.length > 0 ? press(list) : decide(list));
    }
    await parent.waitFor({ button: false });
    narrate(
      '4. Lists: Ana reads the template once and a line for each draft, and leaves out the faulty ones to reject them.',
      `${parent.text}\n${presses} presses in all. Messages in the channel: ${slack.messages({ from: 'human-gate' }).length}.`,
    );
  }

  const [summary] = await Promise.all([runCampaign(gate, () => {}), review()]);
  narrate('What the agent got back', summary);
}
