import { invokeFunctionTool, type FunctionTool, type RunContext } from '@openai/agents';
import { GateError, InvalidRequestError } from '../../gate/errors.ts';
import { explainRefusal } from '../explain.ts';
import { approveOrThrow, type AgentGate, type GuardOptions } from '../review-call.ts';
import { checkEdit } from './check-schema.ts';

// oxlint-disable-next-line typescript/no-explicit-any -- the SDK's own bound for a tool of any shape
export type AnyFunctionTool = FunctionTool<any, any, any>;

/** `input` is the JSON that the model wrote, before the tool's schema has read it. */
export type OpenAiGuardOptions<T extends AnyFunctionTool> = GuardOptions<
  [input: Record<string, unknown>, context: Parameters<T['invoke']>[0]]
>;

export function guardOpenAiTool<T extends AnyFunctionTool>(
  gate: AgentGate,
  tool: T,
  options: OpenAiGuardOptions<T> = {},
): T {
  if (tool?.type !== 'function' || typeof tool.invoke !== 'function')
    throw new InvalidRequestError(
      'guardTool takes a function tool, as made by tool(). A hosted tool runs elsewhere.',
    );

  const invoke: AnyFunctionTool['invoke'] = async (runContext: RunContext, text, details) => {
    const input = parseArguments(text);
    if (!input) return 'The call did not run: its arguments are not a JSON object.';
    const call = { tool: tool.name, input, id: details?.toolCall?.callId, signal: details?.signal };
    const check = checkEdit(tool.parameters, input);
    const cleared = await approveOrThrow(gate, { ...call, check, args: [input, runContext] }, options);
    if (cleared instanceof GateError) return explainRefusal(cleared);
    const approved = { tool, runContext, input: JSON.stringify(cleared.input), ...(details && { details }) };
    const output: unknown = await invokeFunctionTool(approved);
    return cleared.note ? withNote(output, cleared.note) : output;
  };
  // The inner tool still keeps both. Out here its time limit would cut the wait short, and its schema refuse our words.
  return { ...tool, invoke, timeoutMs: undefined, outputSchema: undefined };
}

function parseArguments(text: string): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(text.trim() || '{}');
    return typeof value === 'object' && !Array.isArray(value) ? ((value ?? undefined) as never) : undefined;
  } catch {
    return undefined;
  }
}

function withNote(output: unknown, note: string): unknown {
  if (typeof output === 'string') return `${note}\n\n${output}`;
  const parts = [output].flat() as ({ type?: unknown } | null | undefined)[];
  const isMedia = parts.length > 0 && parts.every((part) => /^(text|image|file)$/.test(String(part?.type)));
  return isMedia ? [{ type: 'text', text: note }, ...parts] : { review: note, output };
}
