import { setTimeout as delay } from 'node:timers/promises';
import type { Act, Request } from '../check/record.ts';
import { until } from '../until.ts';
import { readPage } from './page-screen.ts';
import type { Move } from './plan.ts';
import { readSlack } from './slack-screens.ts';
import type { Scene, Screen, World } from './world.ts';

const MOST_TRIES = 20;
const BETWEEN_TRIES = 1200;

/** One person waits to be asked, reads, answers, and perhaps tries again. */
export async function playReviewer(world: World, scene: Scene, first: Move, request: Request): Promise<void> {
  const { arrivals, tally } = world;
  const { id, deadline } = scene;
  const byMail = first.via === 'page';
  const asked = (): unknown => (byMail ? arrivals.links(id, first.person) : arrivals.cards(id))[0];
  await until(() => scene.over || asked(), deadline - Date.now());

  async function send(screen: Screen, { person, stage, via, verdict }: Move): Promise<Act['answer']> {
    const { personId, saw, meant } = screen;
    const act: Act = { person, personId, stage, via, verdict, saw, meant, at: Date.now(), answer: 'unknown' };
    scene.acts.push(act);
    Object.assign(act, await screen.send().catch(() => undefined));
    tally.add('answers', via === 'form' || via === 'page' ? `${via} ${act.answer}` : via);
    if (!request.stages[stage]?.eligible.includes(person) || person === request.requester)
      tally.add('contests', 'ineligible person');
    return act.answer;
  }

  let move = first;
  for (let tries = 0; tries < MOST_TRIES && !scene.over; tries++) {
    const screen = await (byMail ? readPage : readSlack)(world, scene, move).catch(() => undefined);
    if (screen) {
      const { pastDeadline, lingers, twice } = move;
      await delay(pastDeadline === undefined ? lingers : Math.max(deadline + pastDeadline - Date.now(), 0));
      if (pastDeadline !== undefined) tally.add('contests', 'race with the deadline');
      if (twice) tally.add('contests', 'double click');
      if (scene.acts.some(({ answer, meant }) => answer === 'acknowledged' && meant !== screen.saw))
        tally.add('contests', 'answer after an edit');
      const answers = await Promise.all([send(screen, move), twice && send(screen, move)]);
      if (!move.insists) return;
      const saved = answers.includes('acknowledged');
      move = { ...move, lingers: 0, twice: false, types: saved ? undefined : move.types };
      if (move.via === 'reply') move.via = move.verdict === 'approved' ? 'button' : 'form';
    }
    await until(() => scene.over, BETWEEN_TRIES);
  }
}
