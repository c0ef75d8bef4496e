import { McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';

export const REFUND = { order: 'A-17', amount: 40 };

/** An upstream server. `runs` holds each refund that started, and `work` is what a refund then waits for. */
export function shop() {
  const state = { runs: [] as unknown[], work: async (): Promise<unknown> => undefined };
  const text = (text: string) => ({ content: [{ type: 'text' as const, text }] });

  function create() {
    const server = new McpServer({ name: 'shop', version: '3' }, { instructions: 'Refund with care.' });
    const inputSchema = z.looseObject({ order: z.string(), amount: z.number().max(100) });
    server.registerTool('refund', { inputSchema }, async (input, { mcpReq }) => {
      state.runs.push(input);
      const progressToken = mcpReq._meta?.progressToken;
      if (progressToken !== undefined)
        await mcpReq.notify({ method: 'notifications/progress', params: { progressToken, progress: 1 } });
      await state.work();
      return text(`Refunded ${input.amount}`);
    });
    server.registerTool('get_stock', { annotations: { readOnlyHint: true } }, () => text('7 left'));
    server.registerTool('forget_stock', {}, () => text('Forgotten'));
    server.registerResource('terms', 'shop://terms', {}, ({ href }) => ({
      contents: [{ uri: href, text: '30 days' }],
    }));
    server.registerPrompt('apology', { argsSchema: z.object({ to: z.string() }) }, ({ to }) => ({
      messages: [{ role: 'user', content: { type: 'text', text: `Apologise to ${to}` } }],
    }));
    return server;
  }
  return Object.assign(state, { create });
}
