import { parse } from 'dotenv';
import { InvalidConfigError } from '../gate/errors.ts';

const UNQUOTED_CHANNEL =
  /^\s*(?:export\s+)?(HUMAN_GATE_(?:ALLOWED_CHANNELS|CHANNEL|FALLBACK))[ \t]*=[ \t]*(?:[^'"#\r\n]*,[ \t]*)?#\S/m;

/** Refuses an unquoted `#channel`: dotenv reads it as a comment, and an empty allow-list allows every channel. */
export function parseDotenv(text: string): Record<string, string> {
  const [, variable] = UNQUOTED_CHANNEL.exec(text) ?? [];
  if (variable)
    throw new InvalidConfigError(
      `${variable} has a # outside quotes, which starts a comment. Write ${variable}="#name".`,
    );
  return parse(text);
}
