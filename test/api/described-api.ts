import { Ajv2020 } from 'ajv/dist/2020.js';
import { expect } from 'vitest';
import { describeApi } from '../../src/api/openapi.ts';
import type { GateConfig } from '../../src/index.ts';
import { deskChannel } from '../support/gate.ts';
import { API_KEY, startService } from '../support/service.ts';

const document = describeApi() as any;
const ajv = new Ajv2020({ strict: false, validateFormats: false }).addSchema(document, 'api');

export const draft = { to: 'sam@example.com', subject: 'Pricing 🎉', body: 'We can offer 40% off.' };

export function expectToFit(schema: string, value: unknown) {
  const validate = ajv.getSchema(`api#/components/schemas/${schema}`)!;
  expect(validate(value) ? [] : validate.errors).toEqual([]);
}

/** A service whose every reply is checked against the OpenAPI document. */
export async function startApi(config: GateConfig = {}, people = deskChannel()) {
  const service = await startService({ channels: [people.channel], ...config });

  async function call(path: string, body?: unknown, headers: Record<string, string> = {}) {
    const response = await fetch(`${service.url}/v1/reviews${path}`, {
      headers: { Authorization: `Bearer ${API_KEY}`, ...headers },
      ...(body !== undefined && {
        method: 'POST',
        body: typeof body === 'string' ? body : JSON.stringify(body),
      }),
    });
    const answer = await response.json();
    const route = `/v1/reviews${path.replace(/\?.*/, '').replace(/^\/\w+/, '/{id}')}`;
    const { content } = document.paths[route][body === undefined ? 'get' : 'post'].responses[response.status];
    expectToFit(content[response.headers.get('Content-Type')!].schema.$ref.split('/').at(-1), answer);
    return { status: response.status, headers: response.headers, body: answer };
  }

  const open = (more: object = {}, headers?: Record<string, string>) =>
    call('', { content: draft, gateLevel: 'all', reviewChannel: 'desk:a', ...more }, headers);
  return { ...service, people, call, open };
}
