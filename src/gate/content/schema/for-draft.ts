import { InvalidRequestError } from '../../errors.ts';
import { oneLine } from '../../text/reveal.ts';
import type { Json } from '../json.ts';
import { admitSchema } from './admit.ts';
import type { JsonSchema } from './convert.ts';
import { outgrowsForm } from './form-size.ts';
import { schemaProblems, TOO_SLOW } from './problems.ts';
import { schemaOfCall, type CallLayout } from './tool-call.ts';

const PROBLEMS_NAMED = 5;

export interface SchemaOptions {
  schema?: JsonSchema | undefined;
  toolCall?: (CallLayout & { schema?: JsonSchema | undefined }) | undefined;
}

/** A review's schema. `optionalSchema` marks a tool's own, which the caller never asked for. */
export interface DraftSchema {
  schema?: Json | undefined;
  optionalSchema?: true | undefined;
}

/**
 * The schema that a draft is reviewed under: the caller's, or else the tool's own, or else the last round's.
 * A tool's own is dropped where it cannot be used.
 * @throws {InvalidRequestError} The caller's schema cannot be used, or the draft does not fit it.
 */
export function schemaForDraft(
  content: Json,
  { schema, toolCall }: SchemaOptions,
  inherited: DraftSchema = {},
): DraftSchema {
  const admit = (given: JsonSchema): Json =>
    toolCall ? admitSchema(schemaOfCall(admitSchema(given), toolCall)) : admitSchema(given);
  if (schema) return { schema: fitting(admit(schema), content) };
  if (inherited.schema && !inherited.optionalSchema) return { schema: fitting(inherited.schema, content) };
  try {
    const ofTool = toolCall?.schema ? admit(toolCall.schema) : inherited.schema;
    return ofTool ? { schema: fitting(ofTool, content), optionalSchema: true } : {};
  } catch (error) {
    if (error instanceof InvalidRequestError) return {};
    throw error;
  }
}

function fitting(schema: Json, content: Json): Json {
  if (outgrowsForm(schema, content))
    throw new InvalidRequestError(
      'options.schema makes too large a form of this content: its descriptions, choices and alternatives are repeated for each item of a list. Shorten them, or send fewer items.',
    );
  const problems = schemaProblems(schema, content);
  if (problems.length === 0) return schema;
  if (problems[0]?.message === TOO_SLOW)
    throw new InvalidRequestError('options.schema is too slow to match against this content. Simplify it.');
  const named = problems
    .slice(0, PROBLEMS_NAMED)
    .map(({ path, message }) => `content${oneLine(path, 200)}: ${message}`);
  const more = problems.length > named.length ? [`And ${problems.length - named.length} more.`] : [];
  throw new InvalidRequestError(['The draft does not fit options.schema.', ...named, ...more].join(' '));
}
