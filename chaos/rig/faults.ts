import { setTimeout as delay } from 'node:timers/promises';
import { randomStream, type Random } from '../random.ts';
import type { Tally } from '../tally.ts';
import { until } from '../until.ts';
import { keepFull } from './fill-store.ts';
import type { Proxy } from './proxy.ts';
import { MAIL_ACCEPTED, type Rig } from './rig.ts';

const BETWEEN_FAULTS = 450;
/** After the first round, faults keep pace with the reviews, so that a slow machine gets no more of them. */
const REVIEWS_A_FAULT = 5;
/** Longer than the lock on a job, so another gate takes it over, and than a gate waits for its store. */
const FREEZE = 7000;
const AFTER_A_FREEZE = 25_000;
/** Long enough for a gate that has thawed to send what it was about to, and too short for it to tidy up. */
const LAST_BREATH = 200;
/** Every gate stops while the store is out, so the reviews get time between one outage and the next of any kind, and of its own. */
const BETWEEN_OUTAGES = 3000;
const AFTER_AN_OUTAGE = 15_000;
const SLACK_METHODS = ['chat.postMessage', 'chat.update', '*'];

/** Calls `happened` each time that it really strikes. */
type Fault = (happened: () => void) => unknown;

function faultsOf(rig: Rig, random: Random, over: AbortSignal): Record<string, Fault> {
  const { sandbox, gates, balancer, smtp, imap, redis, fill } = rig;
  const { slack, mail } = sandbox;
  const times = (): number => random.between(1, 5);
  const awhile = (): Promise<void> => delay(random.between(100, 900));
  /** The sandbox asks `when` only about a call that the fault then hits. */
  const hits = (happened: () => void): { times: number; when(): boolean } => ({
    times: times(),
    when: () => (happened(), true),
  });
  const rest = (time: number): Promise<void> => delay(time, undefined, { signal: over }).catch(() => {});
  const allUp = (): boolean => gates.every((gate) => gate.isUp());
  /** Waits its turn until every gate is up, or a slow machine would do nothing but start them. */
  const onGates =
    (restFor: number, strike: (victims: Rig['gates']) => Promise<unknown>): Fault =>
    async (happened) => {
      await until(() => over.aborted || allUp(), 60_000);
      // Asked again with no await before the strike, so that two faults never take the same moment.
      if (over.aborted || !allUp()) return;
      happened();
      await strike(random.shuffle(gates));
      await rest(restFor);
    };
  let storeTurn: Promise<unknown> = Promise.resolve();
  /** One after the other, or a kill would cut most stalls short. */
  const onStore = (strike: () => Promise<unknown>): Promise<unknown> => (storeTurn = storeTurn.then(strike));
  const storeOutage =
    (strike: () => Promise<boolean | void>): Fault =>
    async (happened) => {
      await onStore(async () => {
        if (over.aborted) return;
        if ((await strike()) !== false) happened();
        await rest(BETWEEN_OUTAGES);
      });
      await rest(AFTER_AN_OUTAGE);
    };
  const cutting =
    (proxy: Proxy): Fault =>
    (happened) =>
      proxy.cut() && happened();
  const losing =
    (proxy: Proxy, reply: RegExp): Fault =>
    (happened) =>
      proxy.intercept(reply, { times: times(), lose: true }, happened);

  return {
    'gate killed': onGates(3000, (victims) =>
      Promise.all(victims.slice(0, random.chance(0.15) ? undefined : 1).map((gate) => gate.kill())),
    ),
    ...(rig.freezes && {
      'gate frozen': onGates(AFTER_A_FREEZE, ([gate]) => gate!.freeze(FREEZE)),
      'gate frozen, then killed as it thaws': onGates(AFTER_A_FREEZE, async ([gate]) => {
        const breath = random.between(0, LAST_BREATH);
        await gate!.freeze(FREEZE);
        await delay(breath);
        await gate!.kill();
      }),
      async 'store stalled'(happened) {
        await onStore(async () => (await rig.stallStore(FREEZE)) && happened());
        await rest(AFTER_A_FREEZE);
      },
    }),
    ...(fill && {
      'store full': storeOutage(async () => {
        // A gate that meets a full store as it starts may refuse and start again, which takes long on a slow machine.
        await until(() => over.aborted || allUp(), 60_000);
        return keepFull(fill, gates, random.between(500, 2000));
      }),
    }),
    'HTTP connections cut': cutting(balancer),
    'HTTP reply lost': losing(balancer, /^HTTP\/1.1 (20[01]|303)/),
    ...(redis && {
      'Redis killed': storeOutage(() => redis.restart(awhile)),
      'Redis failover, old primary killed': storeOutage(() => redis.failOver('killed', awhile)),
      'Redis failover, old primary demoted': storeOutage(() => redis.failOver('demoted', awhile)),
      'Redis connections cut': cutting(redis.proxy),
      'Redis reply to a write lost': losing(redis.proxy, /\bwritten\r\n/),
    }),
    'Slack error': (happened) =>
      slack.faults.fail(random.pick(SLACK_METHODS), random.pick([500, 503, 'internal_error']), {
        ...hits(happened),
        afterActing: random.chance(0.3),
      }),
    'Slack 429': (happened) =>
      slack.faults.fail(random.pick(SLACK_METHODS), 429, { ...hits(happened), times: 1 }),
    'Slack reply lost': (happened) => slack.faults.loseReply(random.pick(SLACK_METHODS), hits(happened)),
    async 'Slack outage'(happened) {
      const end = slack.faults.outage(random.pick([503, 'reset'] as const));
      happened();
      await awhile();
      end();
    },
    'Slack events lost or repeated'(happened) {
      slack.faults[random.pick(['dropEvents', 'repeatEvents'] as const)](10 * times());
      happened();
    },
    'SMTP error'(happened) {
      const refusal = { code: 451, times: times() };
      smtp.intercept(/^451 /, { times: refusal.times, lose: false }, happened);
      mail.faults[random.pick(['refuseSender', 'refuseBody'] as const)](refusal);
    },
    'SMTP reply lost': losing(smtp, MAIL_ACCEPTED),
    'IMAP connections cut': cutting(imap),
  };
}

/** Deals the faults like cards, each once a round, until the function that it returns ends them all. */
export function startFaults(rig: Rig, seed: number, tally: Tally, opened: () => number): () => Promise<void> {
  const over = new AbortController();
  const faults = Object.entries(faultsOf(rig, randomStream(seed, 'fault details'), over.signal));
  const order = randomStream(seed, 'fault order');
  for (const [name] of faults) tally.add('faults', name, 0);
  const underWay = new Map<string, Promise<unknown>>();
  let deck: typeof faults = [];
  let dealt = 0;

  const timer = setInterval(() => {
    if (dealt >= faults.length + opened() / REVIEWS_A_FAULT) return;
    dealt++;
    if (deck.length === 0) deck = order.shuffle(faults);
    const [name, fault] = deck.pop()!;
    if (underWay.has(name)) return;
    const striking = Promise.resolve(fault(() => tally.add('faults', name)))
      .catch((error: unknown) => rig.crashes.push(`${name}: ${String(error)}`))
      .finally(() => underWay.delete(name));
    underWay.set(name, striking);
  }, BETWEEN_FAULTS);

  return async () => {
    clearInterval(timer);
    over.abort();
    await Promise.all(underWay.values());
    rig.sandbox.slack.faults.clear();
    rig.sandbox.mail.faults.clear();
    for (const proxy of [rig.balancer, rig.relay, rig.smtp, rig.redis?.proxy]) proxy?.calm();
  };
}
