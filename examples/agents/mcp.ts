import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { createGate } from 'human-gate';
import { humanGateCommand } from './command.ts';
import { draft, sendEmail, type Mail } from './mail.ts';

type Report = { reviewId: string; status: string; approved: boolean; next: string; content: Mail };

const client = new Client({ name: 'sales-agent', version: '1.0.0' });
const args = [humanGateCommand, 'mcp', '--channel', 'inbox'];
const env = process.env as Record<string, string>;
await client.connect(new StdioClientTransport({ command: process.execPath, args, env }));

const call = async (name: string, given: Record<string, unknown>): Promise<Report> =>
  (await client.callTool({ name, arguments: given })).structuredContent as Report;

// The calls that a model would make.
let report = await call('request_review', { content: draft, title: 'An offer for Sam' });
console.log('Waiting for a reviewer in the inbox.');
while (report.status === 'pending') report = await call('wait_for_review', { reviewId: report.reviewId });
console.log(`The model was told: ${report.next}`);
await client.close();

// A model can skip an MCP tool, so the code that sends asks the gate itself.
if (report.approved) {
  const gate = createGate();
  try {
    await gate.claim(report.reviewId, report.content);
    await sendEmail(report.content);
    await gate.report(report.reviewId, { status: 'done' });
  } finally {
    await gate.close();
  }
}
