import { MemorySaver } from '@langchain/langgraph';
import { guardTool, resumeAfterReview } from 'human-gate/langchain';
import { createAgent, FakeToolCallingModel, tool } from 'langchain';
import { draft, Mail, sendEmail } from './mail.ts';

const send = tool(sendEmail, { name: 'send', description: 'Sends a mail', schema: Mail });
const tools = [guardTool(send, { channel: 'inbox', interrupt: true })];

// A scripted model. Put your own in its place.
const model = new FakeToolCallingModel({ toolCalls: [[{ id: 'call-1', name: 'send', args: draft }], []] });
const agent = createAgent({ model, tools, checkpointer: new MemorySaver() });
const config = { configurable: { thread_id: crypto.randomUUID() } };

const paused = await agent.invoke({ messages: 'Send Sam an offer.' }, config);
// With a checkpointer that lasts, this process could end here, and another could do the rest.
console.log('Waiting for a reviewer in the inbox.');
const { messages } = await agent.invoke(await resumeAfterReview(paused), config);
console.log(`The model was told: ${messages.find(({ type }) => type === 'tool')?.text}`);
