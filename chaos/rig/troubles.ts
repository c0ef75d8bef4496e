import type { MailHardship } from '../cast/mail-plan.ts';
import type { Letter } from '../check/record.ts';
import { MAIL_ACCEPTED, type Rig } from './rig.ts';

/** Longer than a person waits for a thread to be read, so that their approval has to be held. */
const RETRY_AFTER_SECONDS = 6;
/** Each slows every review under way, so the run gets time to recover. */
const BETWEEN_LIMITS = 15_000;
const BETWEEN_KILLS = 90_000;
/** On a slow machine a kill at the start would time out the whole first wave of reviews. */
const FIRST_KILL = 15_000;

/** Faults that are aimed at one reviewer or mail. One that gives false has not had its turn. */
export interface Troubles {
  killGates(): Promise<boolean>;
  /** Answers every read of one thread with a 429 for a while. */
  limitReads(ts: string): boolean;
  /** `happened` is told what really struck. */
  aimAtMail(letter: Letter, hardship: MailHardship, happened: (what: MailHardship) => void): void;
}

function atMostEvery(interval: number, firstAfter = 0): () => boolean {
  let due = performance.now() + firstAfter;
  return () => {
    if (performance.now() < due) return false;
    due = performance.now() + interval;
    return true;
  };
}

export function troublesOf({ gates, sandbox, relay, smtp }: Rig): Troubles {
  const [mayKill, mayLimit] = [atMostEvery(BETWEEN_KILLS, FIRST_KILL), atMostEvery(BETWEEN_LIMITS)];
  const mayKillForMail = atMostEvery(BETWEEN_KILLS, FIRST_KILL);

  /** The signals have gone out by the time that it returns its promise. */
  async function killGates(hasTurn: () => boolean): Promise<boolean> {
    if (!gates.every((gate) => gate.isUp()) || !hasTurn()) return false;
    await Promise.all(gates.map((gate) => gate.kill()));
    return true;
  }

  return {
    killGates: () => killGates(mayKill),
    aimAtMail({ to, bcc }, hardship, happened) {
      const lose = { times: 1, lose: true, after: `<${to}>` };
      const strikes = (): void => happened(hardship);
      const refuse = (code: number, times: number): void => {
        sandbox.mail.faults.refuseRecipient(bcc, { code, times });
        smtp.intercept(new RegExp(`^${code} The recipient`, 'm'), { ...lose, lose: false }, strikes);
      };
      switch (hardship) {
        case 'reply of the relay lost':
          return relay.intercept(/^250 Queued as/, lose, strikes);
        case 'recipient deferred':
          return refuse(450, 2);
        case 'recipient refused':
          return refuse(550, 1);
        case 'onward reply lost':
          return smtp.intercept(MAIL_ACCEPTED, lose, strikes);
        case 'gates killed at the handover':
          return smtp.intercept(MAIL_ACCEPTED, lose, () => {
            void killGates(mayKillForMail).then((killed) =>
              happened(killed ? hardship : 'onward reply lost'),
            );
          });
      }
    },
    limitReads(ts) {
      if (!mayLimit()) return false;
      let end: number | undefined;
      sandbox.slack.faults.fail('conversations.replies', 429, {
        times: Infinity,
        retryAfter: RETRY_AFTER_SECONDS,
        when: (args) => args.ts === ts && Date.now() < (end ??= Date.now() + RETRY_AFTER_SECONDS * 1000),
      });
      return true;
    },
  };
}
