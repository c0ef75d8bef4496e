import { destination, pino, stdTimeFunctions, type DestinationStream } from 'pino';
import { z } from 'zod';
import type { Log } from '../gate/log.ts';
import { createSettings } from './settings.ts';

const LEVELS = ['info', 'warn', 'error', 'silent'] as const;
const Level = z.enum(LEVELS, `must be one of ${LEVELS.join(', ')}`).default('info');

/** Drops the lines that cannot be written, as on a full disk, and says how many once it can write again. */
function standardError(): DestinationStream {
  // After an error a stream keeps its lines in memory, so it is replaced.
  let stream: DestinationStream | undefined;
  let lost = 0;

  function write(line: string): boolean {
    stream ??= destination({ fd: 2, sync: true }).on('error', () => (stream = undefined));
    stream.write(line);
    return stream !== undefined;
  }

  return {
    write(line) {
      if (lost > 0) {
        const notice = { level: 'error', time: new Date(), lines: lost, msg: 'log lines were lost' };
        // The last line before the gap may have been cut short.
        if (write(`\n${JSON.stringify(notice)}\n`)) lost = 0;
      }
      if (lost > 0 || !write(line)) lost++;
    },
  };
}

/** JSON lines on standard error. */
export function createServiceLog(): Log {
  const level = createSettings().setting('HUMAN_GATE_LOG_LEVEL', Level.parse);
  const formatters = { level: (label: string): object => ({ level: label }) };
  return pino({ level, base: null, timestamp: stdTimeFunctions.isoTime, formatters }, standardError());
}
