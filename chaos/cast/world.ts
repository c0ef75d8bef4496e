import type { Inbox, Slack } from '../../src/sandbox/index.ts';
import type { Act, Submitted, Witnessed } from '../check/record.ts';
import type { Troubles } from '../rig/troubles.ts';
import type { Tally } from '../tally.ts';
import type { Arrivals } from './arrivals.ts';
import type { Move } from './plan.ts';
import type { Submit } from './relay.ts';
import type { Call } from './service.ts';

/** What every agent, mailer and reviewer of a run shares. */
export interface World {
  slack: Slack;
  mail: Inbox;
  troubles: Troubles;
  arrivals: Arrivals;
  call: Call;
  tally: Tally;
  witnessed: Map<string, Witnessed>;
  /** `call` uses the mailers' key, and `submitted` is by subject. */
  mailers: { submit: Submit; call: Call; submitted: Map<string, Submitted> };
}

/** One review, as its reviewers know it. */
export interface Scene extends Pick<Witnessed, 'acts' | 'written' | 'confirmations'> {
  id: string;
  /** The draft's field that holds the body. */
  field: string;
  /** As the agent drafted it. */
  body: string;
  deadline: number;
  over: boolean;
}

/** A card, form or page that a person has read, with their answer ready to go. */
export interface Screen {
  personId: string;
  saw: string;
  meant: string;
  /** All the text of a screen that asks for one more press. */
  question?: string;
  /** How long they wait for such a question before they try again. */
  patience?: number;
  /** Can be called again, as by a double click. `at` is a stamp that the answer was given on its way. */
  send(): Promise<{ answer: Act['answer']; at?: number }>;
  /** The question that the gate asked after `send`, if it has asked one by now. */
  followUp?(): Screen | undefined;
}

/** Nothing while there is nothing to answer. It throws when a fault gets in the way. */
export type Read = (world: World, scene: Scene, move: Move) => Promise<Screen | undefined>;
