import { playReview } from './cast/agent.ts';
import { watchArrivals } from './cast/arrivals.ts';
import { mailPlanOf, mailsFor, REVIEWS_A_MAIL } from './cast/mail-plan.ts';
import { playMail } from './cast/mailer.ts';
import { planOf } from './cast/plan.ts';
import { MAILER_LOGIN, relayAt } from './cast/relay.ts';
import { API_KEY, serviceAt } from './cast/service.ts';
import type { World } from './cast/world.ts';
import { check, checkMails, type Violation } from './check/check.ts';
import type { MailRecord, Request, ReviewRecord } from './check/record.ts';
import { gatherMails, settleMails } from './gather-mails.ts';
import { gather, settle } from './gather.ts';
import { inParallel } from './in-parallel.ts';
import { startFaults } from './rig/faults.ts';
import { startRig, type Rig, type RigOptions } from './rig/rig.ts';
import { troublesOf } from './rig/troubles.ts';
import { createTally, type Counts } from './tally.ts';

/** How many more reviews than asked a run may open while something that it expects has yet to happen. */
const MOST_EXTRA = 500;
/** Few, so that even a busy machine delivers them before a short deadline. */
const EXTRA_IN_FLIGHT = 12;

export interface RunOptions extends RigOptions {
  seed: number;
  reviews: number;
  inFlight: number;
  signal: AbortSignal;
  onProgress?(opened: number): void;
}

export interface Report extends Counts {
  passed: boolean;
  store: RigOptions['store'];
  seed: number;
  reviews: number;
  seconds: number;
  duplicates: { slack: number; mail: number };
  /** What never happened, so that this run says nothing about it. */
  missing: string[];
  violations: Violation[];
  /** The records of the first few reviews or mails that broke each rule. */
  evidence: (ReviewRecord | MailRecord)[];
}

export async function runChaos(options: RunOptions): Promise<Report> {
  const closers: (() => unknown)[] = [];
  const finished = new AbortController();
  try {
    const rig = await startRig(options, (close) => closers.unshift(close));
    return await runOn(rig, { ...options, signal: AbortSignal.any([options.signal, finished.signal]) });
  } finally {
    finished.abort();
    for (const close of closers) await close();
  }
}

async function runOn(rig: Rig, options: RunOptions): Promise<Report> {
  const { store, seed, signal } = options;
  const began = performance.now();
  const tally = createTally();
  const world: World = {
    slack: rig.sandbox.slack,
    mail: rig.sandbox.mail,
    troubles: troublesOf(rig),
    arrivals: watchArrivals(rig.sandbox),
    call: serviceAt(rig.url, API_KEY, signal),
    tally,
    witnessed: new Map(),
    mailers: {
      submit: relayAt(rig.relay.port, signal),
      call: serviceAt(rig.url, MAILER_LOGIN.pass, signal),
      submitted: new Map(),
    },
  };
  const requests = new Map<string, Request>();
  const violations: Violation[] = [];

  function* numbersWhile(wanted: (number: number) => boolean): Generator<number> {
    while (wanted(requests.size + 1)) yield requests.size + 1;
  }

  const mailers: Promise<unknown>[] = [];
  function startMailer(): void {
    const plan = mailPlanOf(seed, mailers.length + 1);
    const failed = (error: unknown): unknown =>
      violations.push({ rule: 'keeps-running', detail: `${plan.letter.subject}: ${String(error)}` });
    mailers.push(playMail(world, plan).catch(failed));
  }

  /** Mails are spread over the reviews that were asked for, and go on after those only until one has been sent. */
  function startMailersWith(number: number): void {
    const due = Math.ceil((Math.min(number, options.reviews) * mailsFor(options.reviews)) / options.reviews);
    while (mailers.length < due) startMailer();
    if (!isAsked(number) && number % REVIEWS_A_MAIL === 0 && tally.missing().includes('action done'))
      startMailer();
  }

  async function play(number: number): Promise<void> {
    options.onProgress?.(number);
    const plan = planOf(seed, number);
    requests.set(plan.request.title, plan.request);
    startMailersWith(number);
    await playReview(world, plan).catch((error: unknown) => {
      signal.throwIfAborted();
      violations.push({ rule: 'keeps-running', detail: `${plan.request.title}: ${String(error)}` });
    });
  }

  const isAsked = (number: number): boolean => number <= options.reviews;
  const isNeeded = (number: number): boolean => isAsked(number - MOST_EXTRA) && tally.missing().length > 0;
  const stopFaults = startFaults(rig, seed, tally, () => requests.size);
  try {
    await inParallel(options.inFlight, numbersWhile(isAsked), play);
    await inParallel(EXTRA_IN_FLIGHT, numbersWhile(isNeeded), play);
    await Promise.all(mailers);
  } finally {
    await stopFaults();
  }
  await Promise.all([settle(world), settleMails(world)]);

  // What is checked has to come from the disk.
  await Promise.all([...rig.gates.map((gate) => gate.kill()), rig.redis?.restart(async () => {})]);
  await rig.allUp();
  const records = await gather(world, requests);
  const mails = await gatherMails(world);
  tally.add('mails', 'submitted', mailers.length);
  tally.add('mails', 'arrived', mails.filter(({ copies }) => copies.length > 0).length);
  tally.add('answers', 'shown on a card', records.filter(({ credited }) => credited.length > 0).length);

  violations.push(
    ...check(records),
    ...checkMails(mails),
    ...rig.crashes.map((detail) => ({ rule: 'keeps-running' as const, detail })),
  );
  const shown = violations.filter(
    (one) => violations.filter(({ rule }) => rule === one.rule).indexOf(one) < 5,
  );
  const isShown = (name: string): boolean => shown.some(({ review }) => review === name);
  const missing = tally.missing();
  return {
    passed: violations.length === 0 && missing.length === 0,
    store,
    seed,
    reviews: requests.size,
    seconds: Math.round((performance.now() - began) / 1000),
    ...tally.counts,
    duplicates: world.arrivals.duplicates(),
    missing,
    violations,
    evidence: [
      ...records.filter(({ id }) => isShown(id)),
      ...mails.filter(({ subject }) => isShown(subject)),
    ],
  };
}
