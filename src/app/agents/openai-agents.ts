import {
  guardOpenAiTool,
  type AnyFunctionTool,
  type OpenAiGuardOptions,
} from '../../agents/adapters/openai-agents.ts';
import { defaultGate } from '../default-gate.ts';

export type { OpenAiGuardOptions as GuardToolOptions };

/**
 * A function tool of OpenAI Agents whose calls wait for a person, and then run once with their edits.
 *
 * ```ts
 * const agent = new Agent({ name: 'Sales', tools: [guardTool(sendEmail, { channel: '#outreach-review' })] });
 * ```
 */
export function guardTool<T extends AnyFunctionTool>(tool: T, options?: OpenAiGuardOptions<T>): T {
  return guardOpenAiTool(defaultGate, tool, options);
}
