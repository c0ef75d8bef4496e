import { Agent, run, setTracingDisabled, tool } from '@openai/agents';
import { assistantMessage, functionCall, ScriptedModel } from '@openai/agents/testing';
import { guardTool } from 'human-gate/openai-agents';
import { draft, Mail, sendEmail } from './mail.ts';

const send = tool({ name: 'send', description: 'Sends a mail', parameters: Mail, execute: sendEmail });
const tools = [guardTool(send, { channel: 'inbox' })];

// A scripted model. Put your own in its place.
const model = new ScriptedModel([
  [functionCall('send', draft, { callId: crypto.randomUUID() })],
  [assistantMessage('Done.')],
]);
setTracingDisabled(true);

console.log('Waiting for a reviewer in the inbox.');
const { newItems } = await run(new Agent({ name: 'Sales', model, tools }), 'Send Sam an offer.');
for (const item of newItems) {
  if (item.type === 'tool_call_output_item') console.log('The model was told:', item.output);
}
