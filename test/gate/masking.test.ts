import { expect, test } from 'vitest';
import { githubToken, MASK, piecesIn } from '../support/made-up-secrets.ts';
import { approve, office } from './office.ts';

const TOKEN = githubToken();
const OTHER = githubToken('other');
const draft = { command: `deploy --token ${TOKEN} --env staging --region staging` };
const masking = () => office({ masksCredentials: true });
const commandOf = (view: { content: unknown }) => (view.content as typeof draft).command;

test('no part of a view holds the token, through comments, edits and rounds', async () => {
  const { gate, chat } = masking();
  const findings = [{ code: 'risk', severity: 'warn', detail: `Runs ${TOKEN.slice(0, 25)}…` }] as const;
  const options = { title: `Use ${TOKEN}`, context: `With ${TOKEN}`, findings };
  const { id } = await gate.open(draft, 'all', 'desk:ops', options);
  const first = await chat.next();
  const { view: ended } = await chat.answer(first, 'ana', {
    verdict: 'request-changes',
    reason: `Not ${TOKEN}`,
    content: { command: commandOf(first).replace(MASK, OTHER) },
    comments: [{ severity: 'major', text: `${TOKEN} is old`, anchor: { path: '/command', quote: TOKEN } }],
  });
  await gate.open(draft, 'all', 'desk:ops', { revises: id! });
  const second = await chat.next();

  expect(second.findings.map(({ code }) => code)).toContain('content.edit_undone');
  for (const secret of [TOKEN, OTHER])
    expect(piecesIn(JSON.stringify([first, ended, second]), secret)).toEqual([]);
  expect(MASK.exec(commandOf(second))![0]).not.toBe(MASK.exec(commandOf(first))![0]);
});

test('a title made of the first words does not hold the start of a token', async () => {
  const { gate, chat } = masking();
  await gate.open(`${'word '.repeat(14)}${TOKEN}`, 'all', 'desk:ops');
  expect((await chat.next()).title).not.toContain('ghp_');
});

test('a channel that does not ask for masks is shown the text as it is', async () => {
  const { gate, chat } = office();
  await gate.open(draft, 'all', 'desk:ops');
  const view = await chat.next();
  expect([view.content, view.masks, await chat.desk().reveal(view)]).toEqual([draft, undefined, []]);
});

test('an edit around a mask keeps the token, and a comment keeps its place', async () => {
  const { gate, chat } = masking();
  const { id } = await gate.open(draft, 'all', 'desk:ops');
  const view = await chat.next();
  const anchors = [
    { path: '/command', quote: 'staging', at: commandOf(view).lastIndexOf('staging') },
    { path: '/command', quote: '--token MASKED_Git' },
  ];
  const comments = anchors.map((anchor) => ({ severity: 'nit', text: 'Sure?', anchor }) as const);
  const commented = await chat.answer(view, 'ana', { comments, content: view.content });
  expect(commented.view).toMatchObject({ editors: [], comments: [{ anchor: anchors[0] }, {}] });

  await chat.answer(view, 'ana', { ...approve, content: { command: `${commandOf(view)} --dry-run` } });
  const result = await gate.wait(id!);
  expect(result.content).toEqual({ command: `${draft.command} --dry-run` });
  expect(result.comments.map(({ anchor }) => anchor)).toEqual([
    { path: '/command', quote: 'staging', at: draft.command.lastIndexOf('staging') },
    { path: '/command', quote: `--token ${TOKEN}` },
  ]);
});

test('a mask that is changed in part is refused', async () => {
  const { gate, chat } = masking();
  await gate.open(draft, 'all', 'desk:ops');
  const view = await chat.next();
  const { mask } = view.masks![0]!;
  for (const damaged of [
    mask.slice(1),
    mask.slice(0, -1),
    `${mask}x`,
    mask.toLowerCase(),
    mask.replace('_', ' '),
  ]) {
    const content = { command: commandOf(view).replace(mask, damaged) };
    const { refusal } = await chat.answer(view, 'ana', { ...approve, content });
    expect(refusal?.message).toContain('Leave a mask exactly as it was');
  }
});

test('a mask from another review is refused, and a look-alike in the draft stands for nothing', async () => {
  const { gate, chat } = masking();
  await gate.open(draft, 'all', 'desk:ops');
  const { mask } = (await chat.next()).masks![0]!;
  await gate.open('Deploy', 'all', 'desk:ops');
  expect((await chat.answer(await chat.next(), 'ana', { content: `Deploy ${mask}` })).accepted).toBe(false);

  const { id } = await gate.open(`${mask} ${TOKEN}`, 'all', 'desk:ops');
  const view = await chat.next();
  await chat.answer(view, 'ana', { ...approve, content: `${view.content as string} now` });
  expect((await gate.wait(id!)).content).toBe(`${mask} ${TOKEN} now`);
});

test('an outsider can neither reveal nor call up a token that is only in the context', async () => {
  const { gate, chat } = office({
    masksCredentials: true,
    isOutside: (address) => address === 'desk:client',
  });
  await gate.open(draft, 'all', 'desk:ops', { context: OTHER, stages: [{ channel: 'desk:client' }] });
  const inside = await chat.next();
  await chat.answer(inside, 'ana', approve);
  const outside = await chat.next();
  const content = { command: inside.context! };
  expect((await chat.answer(outside, 'dana', { content })).refusal?.code).toBe('invalid');
  await chat.answer(outside, 'dana', { comments: [{ severity: 'nit', text: inside.context! }] });
  expect((await chat.desk().reveal(outside)).map(({ text }) => text)).toEqual([TOKEN]);
});
