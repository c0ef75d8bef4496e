import { generateText, stepCountIs, tool } from 'ai';
import { MockLanguageModelV3 } from 'ai/test';
import { guardTool } from 'human-gate/ai';
import { draft, Mail, sendEmail } from './mail.ts';

const send = tool({ description: 'Sends a mail', inputSchema: Mail, execute: sendEmail });
const tools = { send: guardTool(send, { name: 'send', channel: 'inbox' }) };

// A scripted model: it calls the tool, then repeats what it was told. Put your own in its place.
const model = new MockLanguageModelV3({
  async doGenerate({ prompt }) {
    const last = prompt.at(-1);
    const call = { toolCallId: crypto.randomUUID(), toolName: 'send', input: JSON.stringify(draft) };
    const done = last?.role === 'tool';
    return {
      content: [done ? { type: 'text', text: JSON.stringify(last.content) } : { type: 'tool-call', ...call }],
      finishReason: { unified: done ? 'stop' : 'tool-calls', raw: undefined },
      usage: {
        inputTokens: { total: 0, noCache: 0, cacheRead: 0, cacheWrite: 0 },
        outputTokens: { total: 0, text: 0, reasoning: 0 },
      },
      warnings: [],
    };
  },
});

console.log('Waiting for a reviewer in the inbox.');
const { text } = await generateText({ model, tools, prompt: 'Send Sam an offer.', stopWhen: stepCountIs(2) });
console.log(`The model was told: ${text}`);
