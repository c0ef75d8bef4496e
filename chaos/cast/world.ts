import type { Slack } from '../../src/sandbox/index.ts';
import type { Act, Witnessed } from '../check/record.ts';
import type { Tally } from '../tally.ts';
import type { Arrivals } from './arrivals.ts';
import type { Move } from './plan.ts';
import type { Call } from './service.ts';

/** What every agent and reviewer of a run shares. */
export interface World {
  slack: Slack;
  arrivals: Arrivals;
  call: Call;
  tally: Tally;
  witnessed: Map<string, Witnessed>;
}

/** One review, as its reviewers know it. */
export interface Scene {
  id: string;
  deadline: number;
  acts: Act[];
  over: boolean;
}

/** A card, form or page that a person has read, with their answer ready to go. */
export interface Screen {
  personId: string;
  saw: string;
  meant: string;
  /** Can be called again, as by a double click. `at` is a stamp that the answer was given on its way. */
  send(): Promise<{ answer: Act['answer']; at?: number }>;
}

/** Nothing while there is nothing to answer. It throws when a fault gets in the way. */
export type Read = (world: World, scene: Scene, move: Move) => Promise<Screen | undefined>;
