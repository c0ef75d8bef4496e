import { z } from 'zod';
import { SEVERITIES } from './gate.ts';

/** A result's `Comment`, as the HTTP API and the MCP server describe it to agents. */
export const ReportedComment = z.object({
  severity: z.enum(SEVERITIES),
  text: z.string(),
  by: z.string(),
  anchor: z.object({ path: z.string(), quote: z.string() }).optional(),
});
