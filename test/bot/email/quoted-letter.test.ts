import fc from 'fast-check';
import { expect, test } from 'vitest';
import { htmlText } from '../../../src/bot/email/html-text.ts';
import { typedText } from '../../../src/bot/email/typed-text.ts';
import type { MailBody } from '../../../src/channels/email/body/blocks.ts';
import { bodyHtml } from '../../../src/channels/email/body/html.ts';
import { bodyText } from '../../../src/channels/email/body/text.ts';

const SENDER = { name: 'Dana', address: 'dana@client.example' };
const LINK = `https://gate.acme.example/r/${'0a1b2c3d4e'.repeat(9)}`;

const draftLine = fc.oneof(
  fc.lorem({ maxCount: 40 }),
  fc.string({ unit: 'grapheme' }),
  fc.constantFrom(
    '',
    'Approved',
    'blocker: none of yours',
    '> quoted in the draft',
    '-- ',
    'On 5 May 2026, Sam <sam@prospect.example> wrote:',
    'From: Sam\nSent: 5 May 2026\nTo: Alex',
    'See https://acme.example/prices?plan=pro&seats=10 or <mailto:sales@acme.example>.',
    '我们可以在第一年提供四折优惠'.repeat(9),
    'Thanks,\nAlex',
  ),
);
const letter = fc.array(draftLine, { maxLength: 12 }).map((lines): MailBody => [
  { kind: 'small', text: 'An agent asks for your review' },
  { kind: 'title', text: 'Pricing' },
  { kind: 'button', label: 'Approve, edit or reject', url: LINK },
  { kind: 'fields', fields: [{ label: 'Body', value: lines.join('\n') }] },
  { kind: 'small', text: 'A question or a condition leaves the review open.' },
]);

const wrap = (text: string, width: number) =>
  text.replace(new RegExp(`(?=.{${width + 1}})(?:.{1,${width}} |.{${width}})`, 'gu'), '$&\n');

test('however a mail program rewraps our own mail, nothing in it passes for the reviewer’s words', () => {
  fc.assert(
    fc.property(
      letter,
      fc.boolean(),
      fc.boolean(),
      fc.integer({ min: 60, max: 200 }),
      (blocks, html, marked, width) => {
        const sent = bodyText(blocks);
        const shown = html ? htmlText(bodyHtml(blocks)).replace('or reject', `or reject<${LINK}>`) : sent;
        const quote = marked
          ? `On 6 May 2026, Reviews wrote:\n${wrap(shown, width).replace(/^/gm, '> ')}`
          : `From: Reviews\nSent: 6 May 2026\nTo: Dana\n\n${wrap(shown, width)}`;
        expect(typedText(`Typed\n\n${quote}`, SENDER, { sent: [sent] }).text).toBe('Typed');
      },
    ),
    { seed: 4, numRuns: 300 },
  );
});
