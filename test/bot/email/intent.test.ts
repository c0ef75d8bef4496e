import { expect, test } from 'vitest';
import { intentOf } from '../../../src/bot/email/intent.ts';
import type { Reply } from '../../../src/bot/email/read-message.ts';

const KIM = { name: 'Kimberly Osei', address: 'kosei@brightwater.example' };
const SUBJECT = 'Review: Spring pricing';
const SENT = 'An agent asks for your review\n\nWe can offer 40% off for the first year.';
const QUOTES = [
  `On Mon, 2 Mar 2026 at 09:14, Reviews <gate@acme.example> wrote:\n${SENT.replace(/^/gm, '> ')}`,
  `From: Reviews <gate@acme.example>\nSent: Monday, March 2, 2026 9:14 AM\nTo: Kim\nSubject: ${SUBJECT}\n\n${SENT}`,
];

/** Synthetic and model-labelled. */
const APPROVALS = [
  'Approved\nKim',
  'Approved.\n\nThanks,\nKim',
  'approved thx',
  'Looks great, approved!\n\nCheers\nKimmy',
  'Hi Ana,\n\nThis is approved.\n\nBest,\nKim Osei\nHead of Brand\nBrightwater',
  'Approved 👍\n\nSent from my iPhone',
  'Approved\n\nGet Outlook for iOS<https://aka.ms/o0ukef>',
  'LGTM\n\n-- \nKimberly Osei\nStaff Software Engineer | Brightwater Labs',
  'Approved\n\nKimberly Osei, CPA\nChief Financial Officer\nBrightwater Marine Supplies Ltd\nT +44 (0)20 7946 0958 | M +44 7700 900456',
  'Approved\n\nKimberly Osei (she/her)\nVice President, Demand Generation\n500 Howard Street, Suite 400\nSan Francisco, CA 94105\nwww.brightwater.example',
  'I approve.\n\nKind regards,\n\nKimberly Osei\nGeneral Counsel & Company Secretary\nE: kosei@brightwater.example<mailto:kosei@brightwater.example>',
  'Approved\n\nKimberly Osei\nDirector of Sustainability\nLondon, United Kingdom',
  'Approved\n\nKimberly Osei\nSr. Product Marketing Manager at Brightwater\nOffice: (415) 555-0134 x204\nLinkedIn | Twitter',
  'Freigegeben.\n\nViele Grüße\nKimberly Osei\nVertriebsleiterin\nBrightwater GmbH\nHafenstraße 12\n20457 Hamburg\nTel. +49 40 1234567',
  'Approuvé, merci.\n\nCordialement,\nKimberly Osei\nResponsable marketing\n12 rue de la Paix, 75002 Paris',
  'Yes, approved. Go ahead and send it.\n\nKimberly Osei - Legal',
  'APPROVED\n\nKIMBERLY OSEI\nMANAGING PARTNER\nBRIGHTWATER LLP',
  'Good morning,\n\nApproved as written.\n\nRegards,\nKimberly\n\nKimberly Osei | Procurement Lead, EMEA | Brightwater Group',
  'Approved\n\nKimberly Osei\nData Protection Officer\nPronouns: she/her\nhttps://brightwater.example/team',
  'Approved\n\nKO',
];

const REMARKS = [
  'Pending Legal Review',
  'Except The Price',
  'Legal Has Concerns',
  'Finance Team Disagrees',
  'Contingent On Finance',
  'Consult Legal Counsel',
  'Inform Sales Director',
  'Head Of Legal Objects',
  'Barring Legal Objections',
  'Minus The Discount',
  'Skip Globex Ltd',
  'Omit Brightwater Logo',
  'Brightwater Pricing Removed',
  'Marketing Copy Unverified',
  'Security Risk',
  'New Pricing',
  'For Legal',
  'Max 15 Percent',
  'Sales Price 15',
  'CEO Decides',
  'Director Signature Necessary',
  'Tentatively',
  'Provisionally',
  'Kidding',
  'Kim Disagrees',
  'Embargoed Till 2026-03-09',
  'Ring 020 7946 0958 Beforehand',
  'Email legal@brightwater.example',
  'Germany Omitted',
  'Vorbehaltlich Vertrieb',
  'Sous Réserve Du Directeur',
  'Account Manager, Lower The Price',
  'Head of Brand (Price TBC)',
  '12 Harbour Street, Price TBC',
];

const NOT_APPROVALS = [
  'Approved in principle',
  'Approved with the changes we discussed',
  'Approved, assuming the numbers are right',
  'Approved for the UK list',
  'Approved - see my notes below',
  'Approved*\n\n*bar the last line',
  'I would have approved this yesterday',
  'Has this been approved',
  'Lee approved',
  'Approved by mistake, sorry',
  'Unapproved',
  'Approved 🙄',
  'Approved...',
  '"Approved"',
  'Thanks, will look tomorrow',
  'Yes',
  '+Lee to approve',
  'Approved\n\nOh and drop the P.S.',
  'Approved\n\nSent from my iPhone so could not open the PDF',
  'Approve / Reject',
  'Hi Lee, can you approve',
  'Not\napproved',
];

function approves(text: string, { subject = `RE: ${SUBJECT}`, needsReason = false } = {}) {
  const asked = { subject: SUBJECT, sent: [SENT], shortened: false, needsReason };
  return QUOTES.map((quote) => {
    const reply = { sender: KIM, subject, body: `${text}\n\n${quote}`, attachments: [] } as unknown as Reply;
    return intentOf(reply, asked).submission?.verdict === 'approve';
  });
}

test('an approval counts under an ordinary signature', () => {
  expect(APPROVALS.filter((text) => approves(text).includes(false))).toEqual([]);
});

test('a remark that is set like a name or a job title holds an approval back', () => {
  const replies = REMARKS.flatMap((remark) => [
    `Approved\nKim Osei\n${remark}`,
    `Approved\n\nThanks,\n${remark}`,
    `Approved\n\nKimberly Osei | ${remark}`,
    `Approved\n\n--\nKimberly Osei\nHead of Brand\n${remark}\nBrightwater Ltd`,
  ]);
  expect(replies.filter((text) => approves(text).includes(true))).toEqual([]);
});

test('a qualified, reported or doubtful approval is none', () => {
  expect(NOT_APPROVALS.filter((text) => approves(text).includes(true))).toEqual([]);
});

test("words typed into the subject hold an approval back, and a gateway's tags do not", () => {
  const typed = [
    `[HOLD] RE: ${SUBJECT}`,
    `RE: ${SUBJECT} [with changes]`,
    'OK if legal agrees',
    'Wait for Lee',
  ];
  const added = [
    `[EXTERNAL] RE: ${SUBJECT}`,
    `AW: [Ticket #4411] ${SUBJECT}`,
    'Re: Review: Spring pri...',
    '',
  ];
  const passes = (subject: string) => approves('Approved', { subject }).includes(true);
  expect([...typed, ...added].filter(passes)).toEqual(added);
});

test('an override with a condition does not approve', () => {
  expect(approves('override: the check is flaky', { needsReason: true })).toEqual([true, true]);
  expect(approves('override: only if Lee agrees', { needsReason: true })).toEqual([false, false]);
});
