import { z } from 'zod';
import { messageOf } from '../../gate/errors.ts';

type StandardSchema = Pick<z.ZodType, '~standard'>;

export const isStandardSchema = (schema: unknown): schema is StandardSchema => '~standard' in Object(schema);

export async function problemsWith(schema: StandardSchema, value: unknown): Promise<string[]> {
  const { issues = [] } = await schema['~standard'].validate(value);
  return issues.map(({ path = [], message }) => {
    const where = path.map((step) => String(typeof step === 'object' ? step.key : step)).join('.');
    return where ? `${where}: ${message}` : message;
  });
}

/**
 * Checks an edit against a Standard Schema or a JSON Schema. Problems that the model's own input already had
 * are ignored, because the schema shown to a model is often stricter than the tool.
 */
export function checkEdit(
  schema: unknown,
  original: unknown,
): (edited: unknown) => Promise<string | undefined> {
  return async (edited) => {
    try {
      const standard = isStandardSchema(schema) ? schema : z.fromJSONSchema(schema as never);
      const before = await problemsWith(standard, original);
      const added = (await problemsWith(standard, edited)).filter((problem) => !before.includes(problem));
      return added.join('\n') || undefined;
    } catch (error) {
      return `The edits could not be checked against the tool's schema: ${messageOf(error)}`;
    }
  };
}
