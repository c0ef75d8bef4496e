import { Client, type ClientOptions, type RequestOptions } from '@modelcontextprotocol/client';
import { expect, onTestFinished } from 'vitest';

/** The official client. `call` gives a result's text, and whether it is an error. */
export async function connect(transport: Parameters<Client['connect']>[0], options?: ClientOptions) {
  const client = new Client({ name: 'test', version: '1' }, options);
  await client.connect(transport);
  onTestFinished(() => client.close());
  async function call(name: string, args: object = {}, request?: RequestOptions) {
    const { content, isError = false } = await client.callTool({ name, arguments: { ...args } }, request);
    return { isError, text: content.map((part) => (part.type === 'text' ? part.text : '')).join('\n') };
  }
  return { client, call };
}

export const says = (pattern: RegExp, isError = true) => ({ isError, text: expect.stringMatching(pattern) });
export const PENDING = says(/waiting for a person's approval.*same tool again/);
