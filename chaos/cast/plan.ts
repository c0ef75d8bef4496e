import type { Act, Request, Stage, Verdict } from '../check/record.ts';
import { randomStream, type Random } from '../random.ts';

export const MEMBERS = ['ana', 'ben', 'chloe', 'dev'];
const STRANGERS = ['gus', 'olga', 'deploybot'];
const CLIENTS = ['kim@client.example', 'lee@client.example'];
export const CHANNEL = '#outreach-review';
const ARCHIVED = '#old-reviews';
const REMARKS = ['no, wrong price', 'wait', '👎', 'who signed this off?', 'hmm, not sure about the seats'];
export const PATIENT = 30_000;

/** Finds the body wherever a card, a form or a page shows it. */
export const BODY = /Dear Sam[^]*?Regards, Ada/;
export const DISCOUNT = /offer\W+([\d.]+%)\W+off/g;
export const ANYWAY = 'Approve anyway';
export const REPLIES = {
  approved: 'approve',
  rejected: 'reject: not now',
  'changes-requested': 'blocker: too much',
};

/** What one person sets out to do. */
export interface Move {
  person: string;
  stage: number;
  via: Act['via'];
  verdict: Verdict;
  /** The discount that they type over the one on their screen. */
  types: string | undefined;
  /** Between reading and answering, so that the screen can go stale. */
  lingers: number;
  /** Answers this long after the deadline instead. Negative is before it. */
  pastDeadline: number | undefined;
  twice: boolean;
  /** Tries again for as long as the review seems to wait for them. */
  insists: boolean;
}

/** Words that decide nothing, typed in the thread or by mail. */
export interface PlannedRemark {
  person: string;
  stage: number;
  words: string;
  /** Reacts to the card with the emoji, and types nothing. */
  reacts: boolean;
  /** With 0, the stage's answers wait until it is written. Any other races them, and may come after the ending. */
  after: number;
  hardship: 'event lost' | 'rate limit' | 'gates down' | undefined;
}

export interface Plan {
  request: Request;
  /** The body of `POST /v1/reviews`. */
  opening: object;
  opensTwice: boolean;
  withdrawsAfter: number | undefined;
  claimants: number;
  moves: Move[];
  remarks: PlannedRemark[];
}

interface Route {
  options: { reviewChannel: string } & Record<string, unknown>;
  stages: Stage[];
  requester?: string;
}

const addressOf = (member: string): string => `${member}@acme.example`;
const anyMember = { quorum: 1, eligible: MEMBERS };

function routeOf(random: Random): Route {
  const [first = '', ...others] = random.shuffle(MEMBERS);
  const client = random.pick(CLIENTS);
  const addressee = { quorum: 1, eligible: [client] };
  const named = (quorum: number): Route => ({
    options: { reviewChannel: CHANNEL, approvers: others.map(addressOf), quorum },
    stages: [{ quorum, eligible: others }],
  });
  const slack = { options: { reviewChannel: CHANNEL }, stages: [anyMember] };
  const mail = { options: { reviewChannel: client }, stages: [addressee] };
  return random.pick<Route>([
    slack,
    slack,
    slack,
    { ...slack, options: { reviewChannel: CHANNEL, requestedBy: addressOf(first) }, requester: first },
    named(1),
    named(2),
    named(2),
    mail,
    mail,
    {
      options: { reviewChannel: client, approvers: CLIENTS, quorum: 2 },
      stages: [{ quorum: 2, eligible: CLIENTS }],
    },
    { options: { reviewChannel: CHANNEL, stages: [{ channel: client }] }, stages: [anyMember, addressee] },
    random.chance(0.5)
      ? { ...mail, options: { reviewChannel: ARCHIVED, fallback: client } }
      : { options: { reviewChannel: ARCHIVED }, stages: [{ quorum: 1, eligible: [] }] },
  ]);
}

function moveOf(random: Random, person: string, stage: number): Move {
  const via = person.includes('@')
    ? random.pick(['page', 'page', 'mail'] as const)
    : random.pick(['button', 'form', 'form', 'reply'] as const);
  const refuses = via !== 'button' && random.chance(0.25);
  const verdict = refuses ? random.pick(['rejected', 'changes-requested'] as const) : 'approved';
  const edits = (via === 'form' || via === 'page') && verdict !== 'rejected' && random.chance(0.6);
  return {
    person,
    stage,
    via,
    verdict,
    types: edits ? `${random.between(1, 39)}.${random.between(1000, 9999)}%` : undefined,
    lingers: random.pick([0, 0, 100, random.between(0, 1500)]),
    pastDeadline: undefined,
    twice: random.chance(0.25),
    insists: true,
  };
}

function movesOf(random: Random, { stages, requester }: Route, story: string): Move[] {
  return stages.flatMap(({ eligible, quorum }, stage) => {
    const able = random.shuffle(eligible.filter((person) => person !== requester));
    const crowd = story === 'silence' ? 0 : story === 'one answer' ? quorum : quorum + random.between(0, 2);
    const moves = able.slice(0, crowd).map((person): Move => {
      const move = moveOf(random, person, stage);
      if (story === 'deadline race')
        return { ...move, pastDeadline: random.between(-250, 100), insists: false };
      return { ...move, insists: story !== 'one answer' };
    });

    const inSlack = eligible.some((person) => MEMBERS.includes(person));
    if (!inSlack || !random.chance(0.4)) return moves;
    const barred = [...STRANGERS, ...MEMBERS.filter((person) => !able.includes(person))];
    const intruder = moveOf(random, random.pick(barred), stage);
    return [{ ...intruder, verdict: 'approved', lingers: 0, insists: false }, ...moves];
  });
}

/** No two remarks on a review have the same words, so a screen that quotes one cannot pass for another. */
function remarksOf(random: Random, { stages }: Route, moves: Move[]): PlannedRemark[] {
  const people = stages.flatMap(({ eligible }, stage) => eligible.map((person) => ({ person, stage })));
  const words = random.shuffle(REMARKS);
  return random
    .shuffle(people)
    .slice(0, random.pick([0, 0, 1, 1, 2]))
    .map(({ person, stage }, index) => {
      const answersToo = moves.some((move) => move.person === person);
      const after = answersToo || random.chance(0.6) ? 0 : random.between(1, 3000);
      const others = moves.filter((move) => move.stage === stage && move.person !== person);
      // The costly hardships are rationed, so they go to remarks that an approval is about to run into.
      const isInTheWay =
        after === 0 && others.length > 0 && others.every(({ verdict }) => verdict === 'approved');
      const costly = isInTheWay ? (['rate limit', 'gates down'] as const) : [];
      return {
        person,
        stage,
        words: words[index]!,
        reacts: words[index] === '👎' && random.chance(0.5),
        after,
        hardship: random.pick([undefined, 'event lost', ...costly] as const),
      };
    });
}

/** The same seed and number give the same plan. */
export function planOf(seed: number, number: number): Plan {
  const random = randomStream(seed, `review ${number}`);
  const route = routeOf(random);
  const story = random.chance(0.55)
    ? 'decision'
    : random.pick(['withdrawal', 'silence', 'one answer', 'deadline race', 'deadline race']);
  const timeout = story === 'decision' || story === 'withdrawal' ? PATIENT : random.between(2000, 6000);
  const title = `Offer ${number}`;
  const draft = {
    to: 'sam@example.com',
    body: `Dear Sam,\n\nFor order ${number} at Café 𝛑 & Söhne we can offer 40% off.\n\nRegards, Ada`,
    // A form returns these changed, and nobody touches them.
    note: ' Two lines,\r\nwith spaces around ',
    seats: random.between(1, 500),
  };
  const moves = movesOf(random, route, story);
  return {
    request: { title, draft, stages: route.stages, requester: route.requester },
    opening: {
      content: draft,
      gateLevel: 'all',
      title,
      key: title,
      timeout: `${timeout}ms`,
      ...route.options,
    },
    opensTwice: random.chance(0.25),
    withdrawsAfter: story === 'withdrawal' ? random.between(0, 800) : undefined,
    claimants: random.between(1, 3),
    moves,
    remarks: timeout === PATIENT ? remarksOf(random, route, moves) : [],
  };
}

export function afterTyping(body: string, { types }: Move): string {
  return types === undefined ? body : body.replace(/[\d.]+%/, types);
}
