import { InexactJsonError, parseExactly } from '../../gate/content/exact-json.ts';
import { InvalidRequestError } from '../../gate/errors.ts';

export interface ToolUse {
  tool: string;
  input: Record<string, unknown>;
  /** The same when the host asks about this call again. */
  id: string | undefined;
  directory: string | undefined;
}

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
const text = (value: unknown): string | undefined => (typeof value === 'string' && value ? value : undefined);

/**
 * Validated by hand, because importing zod would slow the hook's start-up too much. Only a call that is `reviewed` needs
 * exact numbers, since the hook hands no other call's input back.
 */
export function readToolUse(json: string, { reviewed = false } = {}): ToolUse {
  let event: unknown;
  try {
    event = parseExactly(json, reviewed ? '/tool_input' : null);
  } catch (error) {
    if (error instanceof InexactJsonError)
      throw new InvalidRequestError(`The call cannot be reviewed: ${error.message}.`);
    throw new InvalidRequestError('Standard input is not JSON. The hook expects a PreToolUse event there.');
  }
  const fields = isObject(event) ? event : {};
  const { hook_event_name: name = 'PreToolUse', tool_input: input, tool_use_id: id } = fields;
  const tool = text(fields['tool_name']);
  if (name !== 'PreToolUse' || !tool || !isObject(input))
    throw new InvalidRequestError('Standard input is not a PreToolUse event with tool_name and tool_input.');
  return {
    tool,
    input,
    id: text(id) && JSON.stringify([fields['session_id'], id]),
    directory: text(fields['cwd']),
  };
}

export function commandOf({ tool, input }: ToolUse): string | undefined {
  const { command } = input;
  if (tool === 'Bash' && typeof command !== 'string')
    throw new InvalidRequestError('This Bash call has no command to check.');
  return /^(Bash|PowerShell|Monitor)$/.test(tool) && typeof command === 'string' ? command : undefined;
}
