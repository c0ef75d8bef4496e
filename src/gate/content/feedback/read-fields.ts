import type { Json } from '../json.ts';
import { labelOf, splitPath } from '../pointer.ts';
import { schemaProblems } from '../schema/problems.ts';
import type { FieldOptions, FieldValues } from './field.ts';
import type { Form } from './form.ts';
import { walkForm } from './walk-form.ts';

export { asReturned } from './typed-text.ts';

/** Either the whole edited content, or what is wrong by field id. A problem of no one field is under `decision`. */
export type FormReading =
  | { content: Json; problems?: never }
  | { content?: never; problems: Record<string, string> };

/** The content after a form made by `fields` with the same options. What nobody touched comes back byte for byte. */
export function readFields(content: Json, values: FieldValues, options: FieldOptions = {}): FormReading {
  const form = walkForm(content, options, values);
  const { schema, problems } = form;
  if (schema !== undefined && form.content !== content) {
    // A masked credential may not match its pattern, which is not the person's doing.
    const known = new Set(schemaProblems(schema, content).map((problem) => JSON.stringify(problem)));
    for (const problem of schemaProblems(schema, form.content))
      if (!known.has(JSON.stringify(problem))) place(form, problem);
  }
  return Object.keys(problems).length > 0 ? { problems } : { content: form.content };
}

/** Puts a problem at the input of its value, or else at that of the nearest list or object around it. */
function place(
  { inputs, problems, content }: Form & { content: Json },
  problem: { path: string; message: string },
): void {
  let at = problem.path;
  while (at !== '' && !inputs.has(at)) [at] = splitPath(at);
  const input = inputs.get(at);
  const isOwn = at === problem.path && input !== undefined && input.format !== 'json';
  const where =
    input?.kind === 'list'
      ? `Line ${Number(splitPath(problem.path)[1]) + 1}`
      : labelOf(problem.path, content);
  problems[input?.id ?? 'decision'] ??=
    isOwn || problem.path === '' ? problem.message : `${where}: ${problem.message}`;
}
