import { z } from 'zod';

export type Parsed<T> = { value: T; problem?: undefined } | { value?: undefined; problem: string };

/** Trackers number their tasks, so `7` in a file and "7" on the command line are the same task. */
export const TaskId = z.union([z.string(), z.int().transform(String)], 'expected a task id');

export function parseArtifact<T>(schema: z.ZodType<T>, artifact: unknown, name: string): Parsed<T> {
  if (artifact instanceof Error) return { problem: artifact.message };
  const parsed = schema.safeParse(artifact);
  if (parsed.success) return { value: parsed.data };
  const causes = parsed.error.issues.slice(0, 3).map(({ path, message }) => {
    const cause = message.replace('Invalid input: ', '').replace('received undefined', 'found nothing');
    return path.length > 0 ? `${z.core.toDotPath(path)}: ${cause}` : cause;
  });
  return { problem: `${name} is malformed (${causes.join('; ')}).` };
}

/** Returns an `Error` for invalid JSON. Its message goes into the report, so it must not depend on Node's version. */
export function parseJson(text: string, name: string): unknown {
  if (text.trim() === '') return new Error(`${name} is empty.`);
  try {
    return JSON.parse(text);
  } catch (error) {
    const position = /at position (\d+)/.exec(String(error))?.[1];
    const line = position && text.includes('\n') ? text.slice(0, Number(position)).split('\n').length : 0;
    return new Error(`${name} is not valid JSON${line ? ` (line ${line})` : ''}.`);
  }
}

/** One entry for each line, `undefined` for a blank one, so that findings can give line numbers. */
export function parseJsonLines(text: string, name: string): unknown[] {
  return text
    .split(/\r\n?|\n/)
    .map((line, index) => (line.trim() ? parseJson(line.trim(), `Line ${index + 1} of ${name}`) : undefined));
}
