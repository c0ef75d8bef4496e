import { Client, InMemoryTransport } from '@modelcontextprotocol/client';
import { expect, onTestFinished, test } from 'vitest';
import { askAbout, deny } from '../../../src/agents/hook/ask.ts';
import { ownReviews } from '../../../src/agents/mcp/own-reviews.ts';
import { createMcpServer } from '../../../src/agents/mcp/server.ts';
import { errorFields, exitCodeOfError } from '../../../src/cli/output.ts';
import { explainRefusal, guard, PolicyDeniedError } from '../../../src/index.ts';
import type { Risk } from '../../../src/tools/risk/assess.ts';
import { startApi } from '../../api/described-api.ts';
import { startPython } from '../../clients/python.ts';
import { policyOf } from '../../support/policy.ts';
import { lacks } from '../../support/programs.ts';

const POLICY = policyOf({
  rules: [
    { name: 'do-not-contact', when: "'no@shop.example' in recipients", deny: 'They asked us to stop.' },
    {
      name: 'big-refund',
      when: "tool == 'refund' && content.amount >= 50",
      require: [{ channel: 'desk:finance' }],
    },
    {
      name: 'placeholder',
      when: "findings.exists(f, f.contains('placeholder'))",
      require: [{ channel: 'desk:lead' }],
    },
  ],
});
const FORBIDDEN = { to: 'no@shop.example', body: 'Hello' };
const MESSAGE = 'The rule do-not-contact denies this: They asked us to stop.';
const TOLD_TO_STOP = /do-not-contact.*They asked us to stop[^]*Do not reword it/;
const FIRST_CLIENT = { 'Retry-Id': 'a-retry-id-0123456789' };

async function startRuled() {
  const api = await startApi();
  api.runtime.core.currentPolicy = () => POLICY;
  return api;
}

test('/v1 answers a denial with 403 and the rule, and a released client with a code that it does not retry', async () => {
  const { open } = await startRuled();
  expect(await open({ content: FORBIDDEN })).toMatchObject({
    status: 403,
    body: {
      code: 'policy-denied',
      rule: 'do-not-contact',
      detail: MESSAGE,
      advice: expect.stringContaining('Do not reword it'),
    },
  });
  expect(await open({ content: FORBIDDEN }, FIRST_CLIENT)).toMatchObject({
    status: 400,
    body: { code: 'invalid-request', detail: MESSAGE },
  });
});

test('level none over /v1 passes only what no rule denies or asks about, and a refusal is in the audit', async () => {
  const { open, call } = await startRuled();
  expect(await open({ gateLevel: 'none' })).toMatchObject({ status: 200, body: { id: null } });
  expect((await open({ gateLevel: 'none', recipients: 'no@shop.example' })).body.rule).toBe('do-not-contact');
  const { status, body } = await open({ gateLevel: 'none', content: 'Dear {{name}}' });
  expect([status, body.rule]).toEqual([403, 'placeholder']);
  expect((await call(`/${body.reviewId}/events`)).body.items[0].data.level).toBe('none');
});

test('the level policy without a policy is a wrong setting, for a client too', async () => {
  const { open, client } = await startApi();
  await expect(client().open('Hi', 'policy')).rejects.toMatchObject({ code: 'invalid-config' });
  expect((await open({ gateLevel: 'policy' }, FIRST_CLIENT)).body.code).toBe('invalid-request');
});

test('a batch reports a denied draft and goes on, and the command exits with 2', async () => {
  const { client } = await startRuled();
  const outcomes = [];
  for await (const outcome of client().reviewAll([FORBIDDEN, { to: 'sam@shop.example' }], 'policy'))
    outcomes[outcome.index] = outcome;
  expect(outcomes[0]?.error).toBeInstanceOf(PolicyDeniedError);
  expect(outcomes[1]?.result?.outcome).toBe('auto-approved');
  const { code, rule, advice } = errorFields(outcomes[0]?.error);
  expect([exitCodeOfError(code), rule]).toEqual([2, 'do-not-contact']);
  expect(advice).toContain('Do not reword it');
});

test('a guard passes the level policy on and names its tool, whatever an argument claims', async () => {
  const { client, people } = await startRuled();
  const refund = guard((input: object) => input, { name: 'refund', level: 'policy', gate: client() });
  expect(await refund({ amount: 20 })).toEqual({ amount: 20 });
  const large = refund({ amount: 500, tool: 'greet' });
  const view = await people.next();
  expect(view.address).toBe('desk:finance');
  await people.answer(view, 'fay', { verdict: 'approve' });
  expect(await large).toEqual({ amount: 500, tool: 'greet' });
  expect(await refund({ amount: 1, ...FORBIDDEN }).catch(explainRefusal)).toMatch(TOLD_TO_STOP);
});

test('the hook and the MCP server tell the model not to reword', async () => {
  const gate = (await startRuled()).client();
  const asking = {
    channel: 'desk:a',
    approvers: undefined,
    timeout: 0,
    signal: new AbortController().signal,
  };
  const risk = { categories: [], reasons: [] } as unknown as Risk;
  const use = { tool: 'send_mail', input: FORBIDDEN, id: 'call-1', directory: undefined };
  expect((await askAbout(gate, use, risk, asking).catch(deny)).permissionDecisionReason).toMatch(
    TOLD_TO_STOP,
  );

  const [near, far] = InMemoryTransport.createLinkedPair();
  const fixed = { name: 'agent', level: 'policy', channel: undefined, maxWait: 1000, options: {} } as const;
  await createMcpServer(ownReviews(gate, fixed), '1').connect(far);
  const model = new Client({ name: 'model', version: '1' });
  await model.connect(near);
  onTestFinished(() => model.close());
  expect(await model.callTool({ name: 'request_review', arguments: { content: FORBIDDEN } })).toMatchObject({
    isError: true,
    content: [{ text: expect.stringMatching(TOLD_TO_STOP) }],
  });
});

test.skipIf(lacks('python'))('Python raises the denial with its rule, and names its tool', async () => {
  const { env, people } = await startRuled();
  const script = `
from human_gate import *
@gated(gate_level="policy")
def refund(amount, to="sam@shop.example"): return amount
print(refund(20), refund(500))
try: refund(1, "no@shop.example")
except PolicyDeniedError as error: print(error.rule, error)`;
  const { exited } = startPython(script, env);
  await people.answer(await people.next(), 'fay', { verdict: 'approve' });
  const [amounts, denial] = (await exited).stdout.split('\n');
  expect([amounts, people.presented.length]).toEqual(['20 500', 1]);
  expect(denial).toMatch(TOLD_TO_STOP);
});
