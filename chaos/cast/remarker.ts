import { setTimeout as delay } from 'node:timers/promises';
import { until } from '../until.ts';
import type { PlannedRemark } from './plan.ts';
import type { Scene, World } from './world.ts';

/** Someone types a few careless words under the card or above the mail, and does not check what became of them. */
export async function playRemark(world: World, scene: Scene, remark: PlannedRemark): Promise<void> {
  const { slack, mail, arrivals, tally, troubles } = world;
  const { person, stage, words, hardship } = remark;
  const byMail = person.includes('@');
  const asked = (): unknown => (byMail ? arrivals.requests(scene.id, person) : arrivals.cards(scene.id))[0];
  await until(() => scene.over || asked(), scene.deadline - Date.now());
  if (!asked()) return;
  await delay(remark.after);
  if (hardship === 'gates down' && (await troubles.killGates()))
    tally.add('contests', 'remark with every gate down');

  if (byMail) {
    const request = arrivals.requests(scene.id, person).at(-1)!;
    const { receivedAt } = await mail.deliver(await request.reply(words));
    scene.written.push({ person, stage, via: 'mail', words, at: receivedAt.getTime() });
    return tally.add('answers', 'remark by mail');
  }

  const [card] = arrivals.cards(scene.id);
  if (!card) return;
  if (hardship === 'rate limit' && troubles.limitReads(card.ts))
    tally.add('contests', 'remark under a rate limit');
  // Without its event, only a read of the thread can find the remark.
  if (hardship) slack.faults.dropEvents(1);
  const writer = slack.person(person);
  // The sandbox has it at once. What is awaited is only the gate's acknowledgement of the event.
  const sent = remark.reacts ? writer.react(card, words) : writer.reply(card, words);
  scene.written.push({ person, stage, via: 'reply', words, at: Date.now() });
  tally.add('answers', remark.reacts ? 'remark by reaction' : 'remark in a thread');
  await sent;
}
