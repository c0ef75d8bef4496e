import { expect, test } from 'vitest';
import { intentOf } from '../../../src/bot/email/intent.ts';
import type { Reply } from '../../../src/bot/email/read-message.ts';
import { LAST_LINE } from '../../../src/channels/email/reply-links.ts';

const MARTA = { name: 'Marta Lindqvist', address: 'marta.lindqvist@fernhill.example' };

/** Synthetic and model-labelled. */
const SIGNATURES = [
  'Marta Lindqvist\nHead of Trust & Safety\nFernhill Outdoor Equipment\n+44 20 7946 0101',
  'Best,\nMarta\n\nMarta Lindqvist | Revenue Enablement Lead\nFernhill | fernhill.example\nBook time with me',
  'Marta Lindqvist\nClinical Trials Liaison\nSt Aldhelm’s Hospital, Ward 7\nTel: 01632 960123\nEmail: marta.lindqvist@fernhill.example',
  'Kind regards\n\nMarta Lindqvist\nOffice Manager\n\n📞 +1 202 555 0147\n✉️ marta.lindqvist@fernhill.example\n🌐 www.fernhill.example',
  'Marta Lindqvist\nDirectrice de la communication\nFernhill SAS\n8 avenue des Ternes, 75017 Paris\nTél. : 01 99 00 12 34',
  'Marta Lindqvist\nHoofd juridische zaken\nFernhill B.V.\nKeizersgracht 12\n1015 CS Amsterdam\nT 020 555 0123\nKvK 12345678',
  'Marta Lindqvist\nGerente de Contas\nFernhill Ltda\n+55 11 5550-0123',
  'Marta Lindqvist\nLeiterin Einkauf\nFernhill GmbH\nAm Alten Hafen 3\n27568 Bremerhaven\nTel. +49 471 5550123\n\nAmtsgericht Bremen HRB 12345\nGeschäftsführer: Jonas Weber',
  'Marta Lindqvist\nResponsabile acquisti\nFernhill Srl\nVia Roma 14, 20121 Milano\nTel. +39 02 5550 1234',
  'Marta Lindqvist\nJefa de ventas\nFernhill S.L.\nMóvil: +34 600 555 012',
  '株式会社ファーンヒル\n営業部 部長\nMarta Lindqvist\nTEL: 03-5550-0123',
  'Marta Lindqvist\nFounder\nFernhill\nHelping small farms grow',
  'Marta Lindqvist\nVP Sales\nFollow us on LinkedIn | Twitter | Instagram',
  'Marta Lindqvist\nPartner\n[Fernhill logo]\nhttps://www.linkedin.com/in/martalindqvist',
  'Marta Lindqvist\nAccount Director\nNorthwind Traders',
  'Marta Lindqvist\nFinance Director\n\nFernhill Ltd is a company registered in England and Wales with company number 01234567. Registered office: 4 Mill Lane, Bath BA1 1AA.',
  'Marta Lindqvist\nSenior Buyer\nM 07700 900321\nMy working days are Monday to Thursday',
  'Marta Lindqvist\nCEO\nFernhill\nGear for the long way round',
  'Thanks\nMarta\n\nThe information contained in this email is confidential and may be legally privileged. It is intended solely for the addressee. If you are not the intended recipient, please notify the sender and delete it.',
  'Marta Lindqvist, MSc\nPeople & Culture Business Partner\nFernhill Group\nLevel 4, 20 Collins Street, Melbourne VIC 3000\nP +61 3 5550 0123',
];

const SECOND_THOUGHTS = [
  'PS make it 15%',
  'Minus The Discount',
  'Except the second paragraph',
  'Subject To Legal',
  'but wait for Sam',
  'Price TBC',
  'cc: legal@fernhill.example',
  'Not before Friday',
];

/** These have no telling word, so only their place or their form gives them away. */
const QUIET_THOUGHTS = [
  'For 15 March',
  'Making some changes now',
  'Unchanged since 2019',
  'Double Insurance',
  'Manager at Globex Unhappy',
  'Shorter would be better',
  'Link: https://shop.example/new-offer',
  'https://shop.example/new-offer',
  'The information in the second paragraph is confidential and must not be disclosed to the addressee.',
  'This message is confidential and must not be disclosed to the addressee.',
  'The information in this email is confidential and the addressee is unauthorised.',
  '等法务确认',
];

function read(body: string, said: string[] = [], needsReason = false) {
  const reply = { sender: MARTA, subject: 'Re: Review', body, attachments: [] } as unknown as Reply;
  const asked = { subject: 'Review', sent: [], said, shortened: false, needsReason };
  return intentOf(reply, asked).submission;
}

const approves = (...reply: Parameters<typeof read>) => read(...reply)?.verdict === 'approve';

const composed = (below: string) => `Approve\n\n${LAST_LINE}\n${below}`;

test('"Approved" counts above a signature, unless that ends in a sentence of its own', () => {
  const held = SIGNATURES.filter((signature) => !approves(`Approved\n\n${signature}`));
  expect(held.map((signature) => signature.split('\n').at(-1))).toEqual([
    'My working days are Monday to Thursday',
    'Gear for the long way round',
  ]);
});

test('a mail that the Approve link composed counts under a plain signature, and under any other at the second tap', () => {
  const held = SIGNATURES.map((signature) => composed(`\n${signature}`)).filter((body) => !approves(body));
  expect(held.map((body) => body.split('\n').at(-1))).toEqual([
    'My working days are Monday to Thursday',
    'Gear for the long way round',
  ]);
  expect(held.filter((body) => !approves(body, [read(body)!.reply!]))).toEqual([]);
  expect(approves(`Approve<BR><BR>${LAST_LINE}<BR>\n\nSent from my iPhone`)).toBe(true);
});

test('a second thought above, inside or below a signature holds an approval back', () => {
  const bodies = SIGNATURES.flatMap((signature) =>
    SECOND_THOUGHTS.flatMap((thought) =>
      [
        `${thought}\n${signature}`,
        signature.replace('\n', `\n${thought}\n`),
        `${signature}\n${thought}`,
      ].flatMap((text) => [`Approved\n\n${text}`, composed(text)]),
    ),
  );
  expect(bodies.filter((body) => approves(body))).toEqual([]);
});

test('any words above or below a signature hold an approval back, whether typed or composed', () => {
  const bodies = SIGNATURES.flatMap((signature) =>
    QUIET_THOUGHTS.flatMap((thought) => [
      `Approved\nMarta\n${thought}\n\n${signature}`,
      `Approved\n\n${signature}\n\n${thought}`,
      `Approve\n${thought}\n${LAST_LINE}\n\n${signature}`,
      composed(`${thought}\n\n${signature}`),
      composed(`\nMarta\n${thought}\n\n${signature}`),
      composed(`\n${signature}\n\n${thought}`),
      composed(`\nSent from my iPhone\n${thought}`),
    ]),
  );
  expect(bodies.filter((body) => approves(body))).toEqual([]);
});

test('a refusal that is typed below the signature of a composed mail holds it back', () => {
  const bodies = SIGNATURES.flatMap((signature) =>
    ['No', 'Nein', '👎', 'Ring me first', 'Is Lee happy?'].map((words) =>
      composed(`\n${signature}\n\n${words}`),
    ),
  );
  expect(bodies.filter((body) => approves(body))).toEqual([]);
});

test.each([
  'Fernhill Ltd, registered in England No. 1234567',
  'This email is confidential and intended solely for the addressee',
])('a word below the footer %j, which has no full stop, is not part of it', (footer) => {
  expect([approves(`Approved\n\n${footer}`), approves(`Approved\n\n${footer}\nMonday`)]).toEqual([
    true,
    false,
  ]);
});

test('a signature that reads like a remark holds back only the first tap', () => {
  const slogan = 'Fernhill: why wait for lower prices?';
  expect(approves(composed(slogan))).toBe(false);
  const said = [read(composed(slogan))!.reply!];
  expect(approves(composed(slogan), said)).toBe(true);
  expect(approves(composed(`${slogan}\nwithout the attachment`), said)).toBe(false);
  expect(approves(`Approve\n${slogan}\n${LAST_LINE}`, said)).toBe(false);
});

test('an earlier remark that is repeated below the last line is not taken for a signature', () => {
  expect(approves(composed('make it 15%'), ['make it 15%'])).toBe(false);
});

test('words below the last line are no reason for an override, but are one for a rejection', () => {
  const below = `\n\n${LAST_LINE}\nGear for the long way round`;
  expect(approves(`Override: ${below}`, [], true)).toBe(false);
  expect(approves(`Override: flaky tests${below}`, [], true)).toBe(false);
  expect(read(`Reject: ${below}`)).toMatchObject({
    verdict: 'reject',
    reason: 'Gear for the long way round',
  });
});
