import { once } from 'node:events';
import { describe, expect, test } from 'vitest';
import type { ReviewOptions } from '../../src/index.ts';
import { approve, draft, edited, office } from './office.ts';

const escalate = (to: string, after: string | number = '1d') => ({ escalate: { after, to } });
const client = (fallback?: string) => ({ stages: [{ channel: 'desk:client', fallback }] });

describe('a revision of what legal rejected', () => {
  async function rejected(options: ReviewOptions) {
    const { gate, chat, account } = office();
    const { id } = await gate.open(draft, 'all', 'desk:legal', options);
    await chat.answer(await chat.next(), account('ana'), { verdict: 'reject' });
    const revise = (more: ReviewOptions, revises = id) =>
      gate.open(edited, 'all', undefined, { ...more, revises });
    return { gate, chat, account, revise };
  }

  test.each<[ReviewOptions, ReviewOptions, string]>([
    [{}, escalate('desk:sales', 1), 'options.escalate.to adds desk:sales'],
    [escalate('desk:boss'), escalate('desk:sales'), 'options.escalate.to adds desk:sales'],
    [{ fallback: 'desk:sales' }, escalate('desk:sales', 1), 'options.escalate.to adds desk:sales'],
    [{ fallback: 'desk:b' }, { fallback: ['desk:b', 'desk:sales'] }, 'options.fallback adds desk:sales'],
    [client(), { fallback: 'desk:client' }, 'options.fallback adds desk:client'],
    [{ approvers: ['ana'], ...client() }, client('desk:sales'), 'options.stages.0.fallback adds desk:sales'],
  ])('after %j cannot give %j', async (first, second, problem) => {
    const { gate, revise } = await rejected(first);
    await expect(revise(second)).rejects.toThrow(problem);
    expect((await gate.list()).items).toHaveLength(1);
  });

  test.each<[ReviewOptions, ReviewOptions]>([
    [escalate('desk:boss'), escalate('desk:boss', '1h')],
    [escalate('desk:boss'), { fallback: 'desk:boss' }],
    [{ fallback: ['desk:a', 'desk:b'] }, { fallback: ['desk:b', 'desk:a'] }],
    [{ fallback: 'desk:a' }, { fallback: [] }],
    [client('desk:a'), client('desk:a')],
    [{ approvers: ['ana'] }, { fallback: 'desk:sales', ...escalate('desk:sales') }],
  ])('after %j may give %j', async (first, second) => {
    const { revise } = await rejected(first);
    expect(await revise(second)).toMatchObject({ status: 'pending', round: 2 });
  });

  test('may bring back a fallback that a round between them dropped', async () => {
    const { revise } = await rejected({ fallback: 'desk:a' });
    const second = await revise({ fallback: [] });
    expect(await revise({ fallback: 'desk:a' }, second.id)).toMatchObject({ round: 3 });
  });

  test('still takes only its approvers on a new route', async () => {
    const { chat, account, revise } = await rejected({ approvers: ['ana'] });
    await revise(escalate('desk:sales', 1));
    const views = [await chat.next(), await chat.next()];
    const sales = views.find(({ address }) => address === 'desk:sales')!;
    expect((await chat.answer(sales, account('bo'), approve)).refusal?.code).toBe('not-eligible');
  });
});

test('a first round that reached nobody may be sent again with a fallback', async () => {
  const { gate, chat } = office();
  const { id } = await gate.open(draft, 'all', 'nowhere');
  await expect(gate.wait(id)).rejects.toMatchObject({ code: 'channel-unreachable' });
  await gate.open(draft, 'all', undefined, { revises: id, fallback: 'desk:legal' });
  expect(await chat.next()).toMatchObject({ address: 'desk:legal', round: 1 });
});

describe('an escalation that the approvers rule out', () => {
  test.each(['ana', 'ana@example.com'])('opens with a warning beside %s', async (approver) => {
    const { gate } = office();
    const warned = once(process, 'warning');
    const options = { approvers: [approver], ...escalate('cy@example.com') };
    const warning = expect.stringContaining('cy@example.com, who is not one of the approvers');
    expect(await gate.open(draft, 'all', 'desk:legal', options)).toMatchObject({
      status: 'pending',
      warnings: [warning],
    });
    expect(await warned).toMatchObject([{ name: 'HumanGateWarning', message: warning }]);
  });

  test.each<ReviewOptions>([
    escalate('cy@example.com'),
    { approvers: ['ana'], ...escalate('desk:room') },
    { approvers: ['ana', 'cy'], ...escalate('cy@example.com') },
    { approvers: ['@legal'], ...escalate('bo@example.com') },
    { approvers: ['ana'], stages: [{ channel: 'desk:b', approvers: ['cy'] }], ...escalate('cy@example.com') },
  ])('is not suspected in %j', async (options) => {
    expect(await office().gate.open(draft, 'all', 'desk:legal', options)).not.toHaveProperty('warnings');
  });
});
