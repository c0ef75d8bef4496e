import { z } from 'zod';

export type Parsed<T> = { value: T; problem?: undefined } | { value?: undefined; problem: string };

/** Trackers number their tasks, and a number in a file names the same task as its digits in a command. */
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
