import { setTimeout as delay } from 'node:timers/promises';
import type { Act, Request } from '../check/record.ts';
import { until } from '../until.ts';
import { readMail } from './mail-screen.ts';
import { readPage } from './page-screen.ts';
import { MEMBERS, REPLIES, type Move } from './plan.ts';
import { readSlack } from './slack-screens.ts';
import type { Scene, Screen, World } from './world.ts';

const MOST_TRIES = 20;
const MOST_QUESTIONS = 3;
const LET_THROUGH = 'Let it through';
const BETWEEN_TRIES = 1200;
const READERS = { button: readSlack, form: readSlack, reply: readSlack, page: readPage, mail: readMail };

/** One person waits to be asked, reads, answers, and perhaps tries again. */
export async function playReviewer(
  world: World,
  scene: Scene,
  first: Move,
  request: Pick<Request, 'stages' | 'requester'>,
): Promise<void> {
  const { arrivals, tally } = world;
  const { id, deadline } = scene;
  const byMail = first.person.includes('@');
  const asked = (): unknown => (byMail ? arrivals.links(id, first.person) : arrivals.cards(id))[0];
  await until(() => scene.over || asked(), deadline - Date.now());

  async function send(screen: Screen, { person, stage, via, verdict }: Move): Promise<Act['answer']> {
    const { personId, saw, meant } = screen;
    const act: Act = { person, personId, stage, via, verdict, saw, meant, at: Date.now(), answer: 'unknown' };
    scene.acts.push(act);
    if (screen.question !== undefined) {
      scene.confirmations.push({ person, screen: screen.question, at: act.at });
      if (scene.written.length > 0) tally.add('contests', 'remark confirmed');
    }
    Object.assign(act, await screen.send().catch(() => undefined));
    // A typed refusal that comes too late to count must still be read by whoever approves.
    if ((via === 'reply' || via === 'mail') && verdict !== 'approved')
      scene.written.push({ person, stage, via, words: REPLIES[verdict].replace(/^.*: /, ''), at: act.at });
    tally.add('answers', via === 'form' || via === 'page' ? `${via} ${act.answer}` : via);
    if (!request.stages[stage]?.eligible.includes(person) || person === request.requester)
      tally.add('contests', 'ineligible person');
    return act.answer;
  }

  /** Gives the gate time to ask, and presses on past each question. */
  async function confirm(screen: Screen, move: Move, left = MOST_QUESTIONS): Promise<Act['answer'][]> {
    const question = await until(() => scene.over || screen.followUp?.(), screen.patience ?? BETWEEN_TRIES);
    if (typeof question !== 'object' || left === 0) return [];
    const answer = await send(question, move.via === 'reply' ? { ...move, via: 'button' } : move);
    return [answer, ...(await confirm(question, move, left - 1))];
  }

  let move = first;
  for (let tries = 0; tries < MOST_TRIES && !scene.over; tries++) {
    const screen = await READERS[move.via](world, scene, move).catch(() => undefined);
    if (!screen) {
      await until(() => scene.over, BETWEEN_TRIES);
      continue;
    }
    const { pastDeadline, lingers, twice } = move;
    await delay(pastDeadline === undefined ? lingers : Math.max(deadline + pastDeadline - Date.now(), 0));
    if (pastDeadline !== undefined) tally.add('contests', 'race with the deadline');
    if (twice) tally.add('contests', 'double click');
    if (scene.acts.some(({ answer, meant }) => answer === 'acknowledged' && meant !== screen.saw))
      tally.add('contests', 'answer after an edit');
    const answers = await Promise.all([send(screen, move), twice && send(screen, move)]);
    const saved = [...answers, ...(await confirm(screen, move))].includes('acknowledged');
    if (!move.insists) return;
    move = { ...move, lingers: 0, twice: false, types: saved ? undefined : move.types };
    if (move.via === 'reply') move.via = move.verdict === 'approved' ? 'button' : 'form';
    if (move.via === 'mail') move.via = 'page';
  }
}

/** The members take turns to let a client's approval through, past a remark that the client may not read. */
export async function playColleague({ slack, arrivals, tally }: World, scene: Scene): Promise<void> {
  for (let turn = 0; !scene.over; await until(() => scene.over, BETWEEN_TRIES)) {
    const replies = arrivals.cards(scene.id).flatMap((card) => card.replies);
    const notice = replies.findLast(({ buttons }) => buttons.includes(LET_THROUGH));
    if (!notice) continue;
    const person = MEMBERS[turn++ % MEMBERS.length]!;
    scene.confirmations.push({ person, screen: notice.text, at: Date.now() });
    tally.add('contests', 'approval let through');
    await slack
      .person(person)
      .click(notice, LET_THROUGH)
      .catch(() => {});
  }
}
