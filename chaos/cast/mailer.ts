import { setTimeout as delay } from 'node:timers/promises';
import type { MailReview, Submitted } from '../check/record.ts';
import { createTally } from '../tally.ts';
import { until } from '../until.ts';
import { OVERTIME } from './agent.ts';
import type { MailPlan } from './mail-plan.ts';
import { MEMBERS } from './plan.ts';
import { playReviewer } from './reviewer.ts';
import type { Scene, World } from './world.ts';

const ANY_MEMBER = { stages: [{ quorum: 1, eligible: MEMBERS }] };

export const isUnsent = ({ result, action }: MailReview): boolean =>
  result?.approved === true && (action?.status ?? 'claimed') === 'claimed';

/** Plays one mail from its submission to the result of sending it, with its reviewer. */
export async function playMail(world: World, plan: MailPlan): Promise<void> {
  const { tally, mailers } = world;
  const { letter, move, hardship } = plan;
  const submitted: Submitted = { letter, replies: [], acts: [] };
  mailers.submitted.set(letter.subject, submitted);
  if (hardship) world.troubles.aimAtMail(letter, hardship, (what) => tally.add('mails', what));

  async function look(id: string, wait: number): Promise<MailReview> {
    const { ok, value } = await mailers.call<MailReview>(`/reviews/${id}?wait=${wait}`);
    if (!ok) throw new Error(`Review ${id} was refused: ${JSON.stringify(value)}`);
    return value;
  }

  async function follow(id: string): Promise<void> {
    const deadline = Date.parse((await look(id, 0)).deadline);
    const scene: Scene = {
      id,
      field: 'text',
      body: letter.text,
      deadline,
      acts: submitted.acts,
      written: [],
      confirmations: [],
      over: false,
    };
    const finished = async (): Promise<MailReview | undefined> => {
      const review = await look(id, 10);
      scene.over = review.status !== 'pending';
      return scene.over && !isUnsent(review) ? review : undefined;
    };
    const [review] = await Promise.all([
      until(finished, deadline + OVERTIME - Date.now(), 500).finally(() => (scene.over = true)),
      // These answers are not counted, so that they cannot stand in for one that the agents' reviews never got.
      move && playReviewer({ ...world, tally: createTally() }, scene, move, ANY_MEMBER),
    ]);
    if (review)
      tally.add('mails', review.action ? `action ${review.action.status}` : `ended ${review.status}`);
  }

  async function submit(after: number): Promise<void> {
    await delay(after);
    const reply = await mailers.submit(letter, () => tally.add('mails', 'submission retried'));
    const isKnown = submitted.replies.some(({ id }) => id === reply.id);
    submitted.replies.push(reply);
    tally.add('mails', `submission answered ${reply.code}`);
    if (reply.id && !isKnown) await follow(reply.id);
  }

  await Promise.all(plan.submitsAfter.map(submit));
}
