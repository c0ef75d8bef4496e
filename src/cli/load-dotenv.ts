import { readFileSync, statSync } from 'node:fs';
import { decodeText } from '../gate/text/encoding.ts';

/** Adds `./.env` to the environment. A variable that is already set wins. */
export async function loadDotenv(): Promise<void> {
  const found = statSync('.env', { throwIfNoEntry: false });
  // A folder of that name is a Python environment, not settings.
  if (!found || found.isDirectory()) return;
  const { parseDotenv } = await import('./parse-dotenv.ts');
  for (const [name, value] of Object.entries(parseDotenv(decodeText(readFileSync('.env'), '.env')))) {
    process.env[name] ??= value;
  }
}
