import { destination, pino, stdTimeFunctions } from 'pino';
import { z } from 'zod';
import type { Log } from '../gate/log.ts';
import { readSettings, type Settings } from '../gate/settings.ts';

const LEVELS = ['info', 'warn', 'error', 'silent'] as const;

/** JSON lines on standard error. */
export function createServiceLog(settings: Settings): Log {
  const { HUMAN_GATE_LOG_LEVEL: level } = readSettings(settings, {
    HUMAN_GATE_LOG_LEVEL: z.enum(LEVELS, `must be one of ${LEVELS.join(', ')}`).default('info'),
  });
  const formatters = { level: (label: string): object => ({ level: label }) };
  return pino(
    { level, base: null, timestamp: stdTimeFunctions.isoTime, formatters },
    destination({ fd: 2, sync: true }),
  );
}
