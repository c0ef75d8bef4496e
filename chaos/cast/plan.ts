import type { Act, Request, Stage, Verdict } from '../check/record.ts';
import { randomStream, type Random } from '../random.ts';

export const MEMBERS = ['ana', 'ben', 'chloe', 'dev'];
const STRANGERS = ['gus', 'olga', 'deploybot'];
const CLIENTS = ['kim@client.example', 'lee@client.example'];
const CHANNEL = '#outreach-review';
const ARCHIVED = '#old-reviews';
const PATIENT = 30_000;

/** Finds the body wherever a card, a form or a page shows it. */
export const BODY = /Dear Sam[^]*?Regards, Ada/;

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

export interface Plan {
  request: Request;
  /** The body of `POST /v1/reviews`. */
  opening: object;
  opensTwice: boolean;
  withdrawsAfter: number | undefined;
  claimants: number;
  moves: Move[];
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
  const via = person.includes('@') ? 'page' : random.pick(['button', 'form', 'form', 'reply'] as const);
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
    moves: movesOf(random, route, story),
  };
}

export function afterTyping(body: string, { types }: Move): string {
  return types === undefined ? body : body.replace(/[\d.]+%/, types);
}
