import type { Tool } from 'ai';
import { guardAiTool, type AiGuardOptions } from '../../agents/adapters/ai.ts';
import { defaultGate } from '../default-gate.ts';

export type { AiGuardOptions as GuardToolOptions };

/**
 * A tool of the Vercel AI SDK whose calls wait for a person, and then run once with their edits.
 *
 * ```ts
 * const tools = { sendEmail: guardTool(sendEmail, { name: 'sendEmail', channel: '#outreach-review' }) };
 * ```
 */
export function guardTool<T extends Tool>(tool: T, options: AiGuardOptions<T>): T {
  return guardAiTool(defaultGate, tool, options);
}
