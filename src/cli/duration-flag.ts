import { InvalidArgumentError } from 'commander';
import { parseDuration } from '../gate/duration.ts';
import { DURATION_ADVICE } from '../gate/request.ts';

/** A flag's duration in milliseconds. */
export function durationFlag(text: string): number {
  const milliseconds = parseDuration(text);
  if (milliseconds === undefined) throw new InvalidArgumentError(`It ${DURATION_ADVICE}.`);
  return milliseconds;
}
