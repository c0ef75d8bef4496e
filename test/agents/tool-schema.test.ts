import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { z as z3 } from 'zod/v3';
import type { Json } from '../../src/gate/content/json.ts';
import { schemaProblems } from '../../src/gate/content/schema/problems.ts';
import { guard, type ReviewView } from '../../src/index.ts';
import { DRAFT, startDesk } from './desk.ts';
import { FRAMEWORKS } from './frameworks.ts';

const Draft = z.object({ to: z.string(), subject: z.string(), discount: z.number().max(50) });
const TOO_MUCH = [{ path: '/discount', message: 'Must be at most 50.' }];

const problemsAfter = ({ schema, content }: ReviewView, edits: Record<string, Json>) =>
  schemaProblems(schema, { ...(content as object), ...edits });

describe.each(Object.entries(FRAMEWORKS))('%s', (_, framework) => {
  async function viewFor(schema: object) {
    const { options, approve } = startDesk();
    const run = framework({ schema, execute: () => 'Sent', options, script: [['call-1', DRAFT]] });
    const [[told], view] = await Promise.all([run, approve()]);
    expect(told).toContain('Sent');
    return view;
  }

  test.each([
    ['zod', Draft],
    ['zod 3', z3.object({ to: z3.string(), subject: z3.string(), discount: z3.number().max(50) })],
    ['JSON', JSON.parse(JSON.stringify(z.toJSONSchema(Draft)))],
  ])("passes the tool's %s schema", async (_kind, schema) => {
    expect(problemsAfter(await viewFor(schema), { discount: 90 })).toEqual(TOO_MUCH);
  });

  test('runs without a schema that is too large', async () => {
    const schema = Draft.extend({ subject: z.string().describe('x'.repeat(70_000)) });
    expect((await viewFor(schema)).schema).toBeUndefined();
  });
});

test('an argument that the Vercel AI SDK has filled with its default cannot be removed', async () => {
  const { options, approve } = startDesk();
  const schema = Draft.extend({ currency: z.string().default('EUR') });
  const run = FRAMEWORKS['the Vercel AI SDK']!({
    schema,
    execute: () => 'Sent',
    options,
    script: [['a', DRAFT]],
  });
  const [, view] = await Promise.all([run, approve()]);
  expect(schemaProblems(view.schema, { tool: 'send', ...DRAFT })).toMatchObject([{ path: '/currency' }]);
});

async function guarded(schema: z.ZodType, input: unknown) {
  const { options, approve } = startDesk();
  const tool = z.function({ input: [schema] }).implement(() => 'Done');
  const [output, view] = await Promise.all([guard(tool, { ...options, name: 'act' })(input), approve()]);
  expect(output).toBe('Done');
  return view;
}

test('a schema that refers to itself still means the arguments alone', async () => {
  const Task = z.strictObject({
    name: z.string(),
    get parts() {
      return z.array(Task);
    },
  });
  const view = await guarded(Task, { name: 'a', parts: [{ name: 'b', parts: [] }] });
  expect(problemsAfter(view, { parts: [{ name: 'b', parts: [], tool: 'x' }] })).toMatchObject([
    { path: '/parts/0/tool' },
  ]);
});

test.each<[string, z.ZodType, unknown, Record<string, Json>]>([
  [
    'a union',
    z.union([z.strictObject({ n: z.int() }), z.strictObject({ s: z.string() })]),
    { n: 1 },
    { n: 'x' },
  ],
  ['a named schema', z.strictObject({ n: z.int() }).meta({ id: 'Named' }), { n: 1 }, { n: 'x' }],
  ['a record', z.record(z.string().max(1), z.int()), { n: 1 }, { long: 1 }],
  ['an argument called tool', z.strictObject({ tool: z.int() }), { tool: 1 }, { tool: 'x' }],
  ['a list', z.array(z.int()), [1], { input: ['x'] }],
])("the tool's name does not count against %s", async (_, schema, input, wrong) => {
  const view = await guarded(schema, input);
  expect([problemsAfter(view, {}).length, problemsAfter(view, wrong).length]).toEqual([0, 1]);
});

test.each<[string, z.ZodType]>([
  ['is slow', z.string().regex(/^(\d+)+$/)],
  ['does not match the call', z.coerce.number()],
])("a tool's own schema is dropped when it %s", async (_, amount) => {
  expect((await guarded(z.object({ amount }), { amount: '5' })).schema).toBeUndefined();
});

test("a tool's own schema is no part of the key", async () => {
  const { options, approve, desk } = startDesk();
  const same = { ...options, name: 'act', key: () => 'order-1' };
  await Promise.all([guard((draft: typeof DRAFT) => draft.to, same)(DRAFT), approve()]);
  const typed = z.function({ input: [Draft] }).implement(() => 'Done');
  await expect(guard(typed, same)(DRAFT)).rejects.toMatchObject({ code: 'already-claimed' });
  expect(desk.presented).toHaveLength(1);
});

test("a guard's own schema covers the arguments, and is never dropped", async () => {
  const { options, approve } = startDesk();
  const send = guard((draft: typeof DRAFT) => draft.to, { ...options, name: 'send', schema: Draft.strict() });
  await expect(send({ ...DRAFT, discount: 90 })).rejects.toThrow('content/discount: Must be at most 50.');
  const [, view] = await Promise.all([send(DRAFT), approve()]);
  expect(problemsAfter(view, { discount: 90 })).toEqual(TOO_MUCH);
});
