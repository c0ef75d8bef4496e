import { destination, pino, stdTimeFunctions } from 'pino';
import { z } from 'zod';
import type { Log } from '../gate/log.ts';
import { createSettings } from './settings.ts';

const LEVELS = ['info', 'warn', 'error', 'silent'] as const;
const Level = z.enum(LEVELS, `must be one of ${LEVELS.join(', ')}`).default('info');

/** JSON lines on standard error. */
export function createServiceLog(): Log {
  const level = createSettings().setting('HUMAN_GATE_LOG_LEVEL', Level.parse);
  const formatters = { level: (label: string): object => ({ level: label }) };
  return pino(
    { level, base: null, timestamp: stdTimeFunctions.isoTime, formatters },
    destination({ fd: 2, sync: true }),
  );
}
