import { z } from 'zod';
import { InvalidConfigError } from '../gate/errors.ts';
import { describeIssues, DURATION_ADVICE } from '../gate/request.ts';
import { parseDuration } from '../gate/time/duration.ts';
import type { Environment, GateConfig } from './config.ts';

export interface Settings {
  /** Parses each named variable, from the config or else the environment. A blank one is unset. */
  read<Shape extends Record<string, z.ZodType>>(
    shape: Shape,
  ): { [Name in keyof Shape]: z.output<Shape[Name]> };
  /** The config's keys that nothing has read, which are likely misspelt. */
  unread(): string[];
}

function configKey(variable: string): string {
  return variable
    .replace(/^HUMAN_GATE_/, '')
    .toLowerCase()
    .replace(/_(.)/g, (_all, letter: string) => letter.toUpperCase());
}

export function createSettings(config: GateConfig, environment: Environment): Settings {
  const given = config as Record<string, unknown>;
  const unread = new Set(Object.keys(given).filter((key) => given[key] !== undefined && key !== 'channels'));

  function readOne(variable: string, schema: z.ZodType): unknown {
    const key = configKey(variable);
    unread.delete(key);
    const raw = given[key] === undefined ? environment[variable] : given[key];
    const value = typeof raw === 'string' ? raw.trim() || undefined : (raw ?? undefined);
    const parsed = schema.safeParse(value);
    if (parsed.success) return parsed.data;
    // The value is never repeated, since it may be a secret.
    throw new InvalidConfigError(
      describeIssues(parsed.error, given[key] === undefined ? variable : `${key} (${variable})`),
    );
  }

  return {
    read: (shape) =>
      Object.fromEntries(
        Object.entries(shape).map(([variable, schema]) => [variable, readOne(variable, schema)]),
      ) as never,
    unread: () => [...unread],
  };
}

/** A number in the config is milliseconds. Text needs a unit. */
export const DurationSetting = z
  .union([z.number(), z.string()], DURATION_ADVICE)
  .transform(parseDuration)
  .pipe(z.number(DURATION_ADVICE));

/** Comma separated, or a list in the config. */
export const ListSetting = z
  .union(
    [z.string().transform((text) => text.split(',')), z.array(z.string())],
    'must be a comma-separated list',
  )
  .transform((items) => items.map((item) => item.trim()).filter(Boolean));

export const HttpUrlSetting = z.url({
  protocol: /^https?$/,
  error: 'must be a URL that starts with http:// or https://',
});

/** A key that can be sent in a header. */
export const KeySetting = z.string().regex(/^[!-~]+$/, 'holds a space or a character that no key has');
