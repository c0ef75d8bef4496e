import { setTimeout as delay } from 'node:timers/promises';
import type { AuditEvent, Draft, Review, Witnessed } from '../check/record.ts';
import { until } from '../until.ts';
import type { Move, Plan } from './plan.ts';
import { playRemark } from './remarker.ts';
import { playColleague, playReviewer } from './reviewer.ts';
import type { Scene, World } from './world.ts';

/** How long after its deadline a review is still waited for. */
export const OVERTIME = 90_000;

export function witnessedOf({ witnessed }: World, id: string): Witnessed {
  if (!witnessed.has(id))
    witnessed.set(id, {
      acts: [],
      written: [],
      confirmations: [],
      sightings: [],
      claims: [],
      withdrawalAsked: false,
      earlyEvents: [],
    });
  return witnessed.get(id)!;
}

/** Plays one review from its opening to its claims, with its reviewers. */
export async function playReview(world: World, plan: Plan): Promise<void> {
  const { call, tally } = world;

  async function look(path: string, body?: object): Promise<Review> {
    const { ok, value: review, askedAt } = await call<Review>(path, body);
    if (!ok) throw new Error(`${path} was refused: ${JSON.stringify(review)}`);
    witnessedOf(world, review.id).sightings.push({ askedAt, answeredAt: Date.now(), review });
    return review;
  }

  const open = (): Promise<Review> => look('/reviews', plan.opening);
  const [{ id, deadline }] = await Promise.all([open(), plan.opensTwice && open()]);
  if (plan.opensTwice) tally.add('contests', 'repeated key');
  const path = `/reviews/${id}`;
  const witnessed = witnessedOf(world, id);
  const { acts, written, confirmations } = witnessed;
  const scene: Scene = {
    id,
    field: 'body',
    body: plan.request.draft.body,
    deadline: Date.parse(deadline),
    acts,
    written,
    confirmations,
    over: false,
  };

  async function withdraw(after: number): Promise<void> {
    await delay(after);
    witnessed.withdrawalAsked = true;
    await look(`${path}/withdraw`, {});
  }

  async function claim(content: Draft, claimant: number): Promise<void> {
    const { ok } = await call(`${path}/claim`, { content }, `claimant-${claimant}-of-${id}`);
    witnessed.claims.push({ content, granted: ok });
  }

  async function wait(): Promise<void> {
    const ended = async (): Promise<Review | undefined> => {
      const review = await look(`${path}?wait=10`);
      return review.status === 'pending' ? undefined : review;
    };
    const review = await until(ended, scene.deadline + OVERTIME - Date.now()).finally(
      () => (scene.over = true),
    );
    if (!review) return;
    tally.add('outcomes', review.status);
    witnessed.earlyEvents = (await call<{ items: AuditEvent[] }>(`${path}/events`)).value.items;
    if (witnessed.earlyEvents.some(({ type }) => type === 'approval-held'))
      tally.add('contests', 'approval held');

    // Whatever the outcome, the first claimant tries the draft as it was, edited or not.
    const content = review.result?.content ?? plan.request.draft;
    const contents = [
      plan.request.draft,
      ...Array<Draft>(review.result?.approved ? plan.claimants : 0).fill(content),
    ];
    await Promise.all(contents.map(claim));
    if (contents.length > 2) tally.add('contests', 'racing claims');
    if (review.result?.approved && review.result.feedback) tally.add('contests', 'approved with edits');
    if (review.result?.approved && review.result.reviewers.length > 1)
      tally.add('contests', 'several approvers');
  }

  const remarks = plan.remarks.map((remark) => ({ ...remark, typed: playRemark(world, scene, remark) }));
  async function answer(move: Move): Promise<void> {
    const first = remarks.filter(({ stage, after }) => stage === move.stage && after === 0);
    await Promise.all(first.map(({ typed }) => typed));
    await playReviewer(world, scene, move, plan.request);
  }

  await Promise.all([
    wait(),
    ...remarks.map(({ typed }) => typed),
    plan.request.stages.length > 1 && playColleague(world, scene),
    plan.withdrawsAfter !== undefined && withdraw(plan.withdrawsAfter),
    ...plan.moves.map(answer),
  ]);
}
