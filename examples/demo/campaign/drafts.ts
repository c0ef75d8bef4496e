import type { Draft } from '../outreach-agent.ts';

const NAMES = 'Sam Kim Lee Max Noor Ivy Omar Zoe Raj Mia Theo Uma Finn Lena Hugo Aiko Nils Rosa Yuki'.split(
  ' ',
);
const FIRST_HALVES = 'Alder Birch Cedar Delta Ember Fjord Granite Harbour Iris Juniper'.split(' ');
const SECOND_HALVES =
  'Labs Foods Freight Health Energy Media Legal Travel Steel Books Farms Optics Marine Audio Paper Cycles Tiles Tools Wines Games'.split(
    ' ',
  );

/** Every draft has this slip, so it is worth fixing once. */
export const SLIP = { was: 'complementary', now: 'complimentary' };

/** What the agent got wrong, by draft. A check finds the second. The others show only as differences. */
export const FAULTS = new Map<number, { was: string | RegExp; now: string; reason: string }>([
  [2, { was: '15%', now: '75%', reason: 'The discount is 15%.' }],
  [5, { was: /(?<=^Hi )\w+/, now: '{{first_name}}', reason: 'The name is missing.' }],
  [61, { was: 'acme.example/book', now: 'acrne.example/book', reason: 'That is not our site.' }],
  [
    148,
    {
      was: 'first year.',
      now: 'first year, and guarantee to double your revenue.',
      reason: 'We cannot promise that.',
    },
  ],
]);

export const DRAFTS: Draft[] = SECOND_HALVES.flatMap((second) =>
  FIRST_HALVES.map((first) => `${first} ${second}`),
).map((company, index) => {
  const name = NAMES[index % NAMES.length] ?? '';
  const body = [
    `Hi ${name},`,
    `Teams like ${company} close their books days sooner with Acme. This spring we offer 15% off the first year. Onboarding is ${SLIP.was} for every new team.`,
    'If a short call would help, pick a time at https://acme.example/book',
    'Best,\nThe Acme team',
  ].join('\n\n');
  const fault = FAULTS.get(index);
  return {
    to: `${name}@${company.replace(' ', '')}.example`.toLowerCase(),
    subject: `Spring pricing for ${company}`,
    body: fault ? body.replace(fault.was, fault.now) : body,
  };
});
