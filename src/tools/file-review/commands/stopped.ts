import { ROUNDS_USED_UP } from '../rounds/closing-rules.ts';

/** A command that did nothing, and why. `ending` names its exit code. */
export interface Stopped {
  ending: 'refused' | 'feedbackWaits' | 'waiting' | 'escalated';
  message: string;
}

export const stop = (ending: Stopped['ending'], message: string): Stopped => ({ ending, message });

export const USED_UP = stop('escalated', `G5 ${ROUNDS_USED_UP}`);
