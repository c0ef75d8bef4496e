import { InvalidConfigError } from '../gate/errors.ts';
import type { Core } from '../gate/service/core.ts';
import type { CoreSettings } from './core-settings.ts';

export async function loadWorkingTime(settings: CoreSettings): Promise<Core['nextWorkingTime']> {
  const { HUMAN_GATE_WORKING_HOURS: text, HUMAN_GATE_TIME_ZONE: zone } = settings;
  if (text === undefined) return (time) => time;
  const { nextWorkingTime, parseWorkingHours } = await import('../gate/working-hours.ts');
  const hours = parseWorkingHours(text);
  if (!hours)
    throw new InvalidConfigError(
      'HUMAN_GATE_WORKING_HOURS must be days and hours such as "Mon-Fri 09:00-17:00".',
    );
  if (!zone)
    throw new InvalidConfigError(
      'HUMAN_GATE_WORKING_HOURS needs HUMAN_GATE_TIME_ZONE, such as Europe/Berlin.',
    );
  return (time) => nextWorkingTime(hours, zone, time);
}
