import { createHmac } from 'node:crypto';
import { expect, test } from 'vitest';
import { readVersionRef, writeVersionRef } from '../../src/channels/slack/version-ref.ts';
import { redactTokens } from '../../src/gate/review/redact-tokens.ts';
import type { ReviewView } from '../../src/gate/review/view.ts';
import { makeToken, readToken, versionOf } from '../../src/gate/service/links.ts';
import { readPhrase } from '../../src/present/phrases/read-phrase.ts';
import { parseSidecar } from '../../src/tools/file-review/sidecar/parse-sidecar.ts';
import fc from 'fast-check';

const SETTINGS = { seed: 9, numRuns: 1000 };

const signWith = (secret: string) => async (purpose: string, text: string) =>
  createHmac('sha256', secret).update(`${purpose} ${text}`).digest('hex');
const sign = signWith('ours');

const anyText = (maxLength: number) => fc.string({ unit: 'binary', maxLength });
const soupOf = (...pieces: string[]) =>
  fc
    .array(fc.oneof({ arbitrary: fc.constantFrom(...pieces), weight: 3 }, anyText(3)), { maxLength: 30 })
    .map((parts) => parts.join(''));

const view = fc.record({
  id: fc.stringMatching(/^[0-9a-z]{20}$/),
  delivery: fc.nat(200),
  seen: fc.record({ stage: fc.nat(9), hash: fc.stringMatching(/^[0-9a-f]{64}$/) }),
}) as unknown as fc.Arbitrary<ReviewView>;
const person = fc.option(fc.record({ id: anyText(30), name: anyText(80), channel: fc.constant('slack') }), {
  nil: undefined,
});
const damage = fc
  .tuple(fc.nat(), fc.nat(45), fc.oneof(anyText(2), fc.constantFrom(...'0 a A f . x - = %2e \n'.split(' '))))
  .map(([place, cut, added]) => (text: string) => {
    const at = place % (text.length + 1);
    return text.slice(0, at) + added + text.slice(at + (cut % 2 ? cut : Math.min(cut, 1)));
  });

test('a link token gives back its copy, version and person, and only under its own secret', async () => {
  await fc.assert(
    fc.asyncProperty(view, person, async (shown, who) => {
      const token = await makeToken(sign, shown, who);
      const { id, delivery } = shown;
      expect(await readToken(sign, token)).toEqual({ id, delivery, version: versionOf(shown), person: who });
      expect(await readToken(signWith('theirs'), token)).toBeUndefined();
      expect(redactTokens(`See /r/${token}.`)).toBe('See /r/[removed].');
    }),
    SETTINGS,
  );
});

test('a damaged link token opens nothing, and never throws', async () => {
  await fc.assert(
    fc.asyncProperty(view, person, damage, async (shown, who, spoil) => {
      const token = await makeToken(sign, shown, who);
      fc.pre(spoil(token) !== token);
      expect(await readToken(sign, spoil(token))).toBeUndefined();
    }),
    SETTINGS,
  );
});

test('a damaged button value is unreadable, or stands for something else', () => {
  fc.assert(
    fc.property(view, damage, (shown, spoil) => {
      const ticket = writeVersionRef('store', shown);
      expect(readVersionRef(ticket)).toEqual({ store: 'store', ...shown });
      fc.pre(spoil(ticket).replace(/[\s-]/g, '') !== ticket);
      expect(readVersionRef(spoil(ticket))).not.toEqual(readVersionRef(ticket));
    }),
    SETTINGS,
  );
});

test('no jumble of reply words throws, and none with a refusal in it approves', () => {
  const words = soupOf(
    'approve',
    'lgtm',
    'nit:',
    'waive c1',
    'resolve',
    'thanks',
    ' ',
    '\n',
    ',',
    '*',
    '`',
    '>',
  );
  fc.assert(
    fc.property(
      words,
      fc.constantFrom('reject', 'blocker: no', 'do not'),
      words,
      (before, refusal, after) => {
        expect(readPhrase(before + after).kind).toBeTypeOf('string');
        expect(readPhrase(`${before} ${refusal} ${after}`).kind).not.toBe('approve');
      },
    ),
    SETTINGS,
  );
});

test('no jumble of sidecar marks throws, or points at a line that is not there', () => {
  const marks = [
    '## ',
    'APPROVE',
    'BLOCKER',
    'EDIT',
    'RESOLVED',
    '- before:',
    '+ after:',
    '> ',
    '```',
    '<!--',
    '-->',
  ];
  fc.assert(
    fc.property(soupOf(...marks, '\n', '\n', '\r\n', '\r', ' '), (text) => {
      const { entries, problems, warnings } = parseSidecar(text);
      const lines = text.split(/\r\n|[\r\n\u2028\u2029]/).length;
      expect([...entries, ...problems, ...warnings].filter(({ line = 1 }) => line > lines)).toEqual([]);
    }),
    SETTINGS,
  );
});
