// Compiled and never run.
import { tool as langChainTool } from '@langchain/core/tools';
import { Agent, tool as openAiTool } from '@openai/agents';
import { generateText, tool as aiTool } from 'ai';
import { guard } from 'human-gate';
import * as ai from 'human-gate/ai';
import * as langChain from 'human-gate/langchain';
import * as openAi from 'human-gate/openai-agents';
import { createAgent } from 'langchain';
import { expectTypeOf } from 'vitest';
import { z } from 'zod';

const schema = z.object({ to: z.string() });
const execute = async ({ to }: { to: string }) => ({ id: to.length });

expectTypeOf(guard(execute, { key: ({ to }) => to })).toEqualTypeOf<typeof execute>();
expectTypeOf(guard((a: string, b: number) => a + b)).toEqualTypeOf<
  (a: string, b: number) => Promise<string>
>();
// @ts-expect-error The tool has no such argument.
guard(execute, { key: ({ from }) => from });

const forAi = aiTool({ inputSchema: schema, execute });
const send = ai.guardTool(forAi, {
  name: 'send',
  perCall: ({ to }, { toolCallId }) => ({ title: to + toolCallId }),
});
expectTypeOf(send).toEqualTypeOf<typeof forAi>();
const { staticToolResults } = await generateText({ model: '', prompt: '', tools: { send } });
expectTypeOf(staticToolResults[0].output).toEqualTypeOf<{ id: number }>();
// @ts-expect-error The name is needed.
ai.guardTool(forAi, {});

const forOpenAi = openAiTool({ name: 'send', description: '', parameters: schema, execute });
expectTypeOf(openAi.guardTool(forOpenAi)).toEqualTypeOf<typeof forOpenAi>();
export const sales = new Agent({ name: 'Sales', tools: [openAi.guardTool(forOpenAi)] });

const forLangChain = langChainTool(execute, { name: 'send', schema });
expectTypeOf(langChain.guardTool(forLangChain)).toEqualTypeOf<typeof forLangChain>();
const agent = createAgent({ model: '', tools: [langChain.guardTool(forLangChain, { interrupt: true })] });
await agent.invoke(await langChain.resumeAfterReview(await agent.invoke({ messages: '' })));
await agent.invoke(await langChain.resumeAfterReview(await agent.graph.getState({})));
