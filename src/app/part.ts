import type { Hono } from 'hono';
import type { Channel, Desk } from '../gate/channel.ts';
import type { ReviewState } from '../gate/review/state.ts';
import type { Caller } from '../gate/service/caller.ts';
import type { Core } from '../gate/service/core.ts';
import type { Reviews } from '../gate/service/reviews.ts';
import type { Check } from '../gate/store.ts';
import type { CoreSettings } from './core-settings.ts';
import type { Settings } from './settings.ts';

export interface PartContext {
  settings: Settings;
  coreSettings: CoreSettings;
  core: Core;
  desk: Desk;
  reviewsFor(caller: Caller): Reviews;
  /** True under `human-gate serve`; false when the gate runs inside an agent or a one-off command. */
  serving: boolean;
}

/** One area of the running gate. Making one only reads its settings: heavy code loads when a method needs it. */
export interface Part {
  channel?: Channel;
  /** Mounted at the root of the listener. The public URL's path has been taken off the request. */
  routes?(): Promise<Hono>;
  /** Starts hearing people, or background work. It keeps retrying by itself, and rejects only for a broken setting. */
  start?(): Promise<void>;
  /** Lets go of every socket and timer, whether or not `start` ran. */
  stop?(): Promise<void>;
  /** Sends an outcome to the operator. It is retried from the queue when it throws. */
  announce?(state: ReviewState): Promise<void>;
  /** Lines for `serve` to print once it is up. */
  banner?(): Promise<string[]>;
  /** For `doctor`. */
  check?(): Promise<Check[]>;
}

/** Gives nothing when the area is not set up. */
export type CreatePart = (context: PartContext) => Part | undefined;
