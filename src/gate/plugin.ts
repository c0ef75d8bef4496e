import type { AddressRules } from './address.ts';
import type { Channel, Desk } from './channel.ts';
import type { Gate } from './gate.ts';
import type { Log } from './log.ts';
import type { Check } from './store.ts';

/** All that a plugin is given, whether it is built in or not. */
export interface PluginContext {
  desk: Desk;
  log: Log;
  /** True under `human-gate serve`; false when the gate runs inside an agent or a one-off command. */
  serving: boolean;
  /** Reads a variable from `createGate`'s config or else the environment. A blank one is `undefined`. Call it at once, not in a method. */
  setting(this: void, name: string): string | undefined;
  /** If `parse` throws, the gate fails with an `invalid-config` that names the variable. */
  setting<T>(this: void, name: string, parse: (value: unknown) => T): T;
  /** Every caller's reviews on every channel, for statistics. Not for outsiders. */
  listReviews: Gate['list'];
}

export interface Lifecycle {
  /** Starts listening for answers. It retries by itself, and rejects only for a broken setting. */
  start?(): Promise<void> | void;
  /** Closes every socket and timer, whether or not `start` ran. */
  stop?(): Promise<void> | void;
  /** Lines for `serve` to print once it is up. */
  banner?(): Promise<string[]> | string[];
}

/** A channel that the gate also starts, stops, checks and serves routes for. */
export interface PluginChannel extends Channel, Lifecycle {
  /** Handlers on the gate's listener. The one at `/chat` gets every request for that path or below it. */
  routes?: Record<string, (request: Request) => Response | Promise<Response>>;
  /** For `doctor`. `defaults` are this channel's addresses in `HUMAN_GATE_CHANNEL`, `HUMAN_GATE_FALLBACK` and the policy. */
  check?(defaults: string[]): Promise<Check[]> | Check[];
}

/** A channel that lacks its settings. It keeps its addresses, and a caller who names one is told `unavailable`. */
export interface UnavailableChannel extends AddressRules {
  unavailable: string;
}

/** Makes a channel when a gate opens. Every command calls it, so it only reads settings: connect in `start`. */
export type ChannelPlugin = (context: PluginContext) => PluginChannel | UnavailableChannel;
