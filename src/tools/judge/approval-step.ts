import { z } from 'zod';
import { readContent } from '../../gate/content/content.ts';
import { InvalidRequestError } from '../../gate/errors.ts';
import type { Content, Gate, Review, ReviewOptions } from '../../gate/gate.ts';
import { Options, parseRequest, ReviewChannel } from '../../gate/request.ts';
import { resultOrThrow } from '../../gate/review/result.ts';
import { askJudge, findingOf, type JudgeSetup } from './consult.ts';
import type { Judge, Opinion } from './judge.ts';

export interface ApprovalOptions extends ReviewOptions {
  /** `human`, the default, asks a person at once. `agent` asks a model first. */
  reviewer?: 'human' | 'agent' | undefined;
  /** What is being approved. It becomes the review's title. */
  anchor?: string | undefined;
  /** What the content must meet. `agent` needs one. */
  rubric?: string | undefined;
  /** Whether a person is asked when the model objects (the default). One is always asked when no model could judge. */
  escalateOn?: 'objection' | 'none' | undefined;
  /** Default: `HUMAN_GATE_CHANNEL`, or else `inbox`. */
  reviewChannel?: string | undefined;
  /** `check` is refused: a check that a script can decide belongs to `verify`. */
  mode?: string | undefined;
  /** Takes the place of the endpoint in `HUMAN_GATE_JUDGE_URL`. */
  judge?: Judge | undefined;
  /** Where the review is opened. Default: a gate made from the environment. */
  gate?: Opener | undefined;
}

/** A `pass` is a model's opinion, and never a person's approval. */
export type ApprovalResult =
  | { pass: boolean; reason: string; status?: undefined; reviewId?: undefined }
  | { pass: false; reason: string; status: 'waiting_human'; reviewId: string }
  | { pass?: undefined; reason?: undefined; status: 'waiting_human'; reviewId: string };

type Opener = Pick<Gate, 'open'> & Partial<Pick<Gate, 'list'>>;

const StepOptions = Options.extend({
  reviewer: z.enum(['human', 'agent']).default('human'),
  anchor: Options.shape.title,
  rubric: z.string().trim().max(10_000).optional(),
  escalateOn: z.enum(['objection', 'none']).default('objection'),
  reviewChannel: ReviewChannel,
  mode: z
    .string()
    .refine(
      (mode) => mode !== 'check',
      'cannot be "check": an approval step is not a check. Use verify for those',
    )
    .optional(),
  judge: z.custom<Judge>((judge) => typeof judge === 'function', 'must be a function').optional(),
  gate: z
    .custom<Opener>((gate) => typeof (gate as Opener | null)?.open === 'function', 'must be a gate')
    .optional(),
  signal: z.instanceof(AbortSignal).optional(),
});

const LEFT_TO_PEOPLE: Opinion = {
  kind: 'unavailable',
  reason: "A person has been asked about this already, so their answer counts and the model's pass does not.",
};

type Step =
  | { opinion: Opinion; review?: undefined }
  | { opinion: Opinion | undefined; review: Review<unknown> };

export async function runApprovalStep(
  usualGate: Opener,
  setUpJudge: (own?: Judge) => JudgeSetup,
  content: Content,
  given: ApprovalOptions,
): Promise<Step> {
  // Validated first, so that a bad option fails even when the model passes the content.
  const {
    reviewer,
    anchor,
    rubric,
    escalateOn,
    reviewChannel,
    mode: _,
    judge,
    gate = usualGate,
    ...options
  } = parseRequest(StepOptions, given, 'options');
  const title = anchor ?? options.title;

  let opinion: Opinion | undefined;
  if (reviewer === 'agent') {
    if (!rubric)
      throw new InvalidRequestError('An agent reviewer needs a rubric: say what the content must meet.');
    const question = { content: readContent(content).content, rubric, anchor: title };
    opinion = await askJudge(setUpJudge(judge), question, options.signal);
    if (opinion.kind === 'pass' && (await isBeforePeople(gate, options))) opinion = LEFT_TO_PEOPLE;
    else if (opinion.kind === 'pass' || (escalateOn === 'none' && opinion.kind !== 'unavailable'))
      return { opinion };
  }

  const usualChannel = options.revises ? undefined : process.env.HUMAN_GATE_CHANNEL?.trim() || 'inbox';
  const channel = reviewChannel ?? usualChannel;
  const review = await gate.open(content, 'all', channel, {
    ...options,
    title,
    context: [options.context, rubric && `Rubric: ${rubric}`].filter(Boolean).join('\n\n') || undefined,
    findings:
      opinion && opinion !== LEFT_TO_PEOPLE
        ? [findingOf(opinion), ...(options.findings ?? [])]
        : options.findings,
  });
  // Throws if the review could not be delivered or has timed out.
  if (review.status !== 'pending') resultOrThrow(review);
  return { opinion, review };
}

/** Whether people have been asked about this already. A gate that cannot say is taken to have asked. */
async function isBeforePeople(gate: Opener, { key, revises }: Options): Promise<boolean> {
  if (revises !== undefined) return true;
  return key !== undefined && (await gate.list?.({ key }))?.items.length !== 0;
}

export function resultOfStep({ opinion, review }: Step): ApprovalResult {
  if (!review) return { pass: opinion.kind === 'pass', reason: opinion.reason };
  const waiting = { status: 'waiting_human', reviewId: review.id as string } as const;
  return opinion ? { pass: false, reason: opinion.reason, ...waiting } : waiting;
}
