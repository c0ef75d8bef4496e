import type { ReviewerScope } from '../../../src/gate/campaign/waiting-for.ts';
import type { Content, GateConfig, ReviewOptions } from '../../../src/index.ts';
import { deskChannel, startGate } from '../../support/gate.ts';

export const draftFor = (name: string, offer = '40%') => ({
  to: `${name.toLowerCase()}@client.example`,
  subject: 'Spring pricing',
  body: `Hi ${name},\n\nWe can offer ${offer} off for 40 seats. Reply STOP to opt out.`,
});

/** A mail merge with eight fields. Its month alternates from draft to draft. */
export function renewal(index: number) {
  const pick = (words: string) => words.split(',')[index % words.split(',').length]!;
  const name = pick('Sam,Kim,Priya,Wei,Olu,Fatima,Lars,Noor,Tom,Ingrid,Mateo');
  const firm = `${pick('Alder,Birch,Cedar,Delta,Ember,Fjord,Granite,Iris,Juniper')} ${pick('Labs,Foods,Freight,Health,Energy,Media,Legal')}`;
  const date = `${1 + ((index * 5) % 28)} ${pick('March,April')}`;
  return {
    to: `${name}${index}@${firm.replace(' ', '')}.example`.toLowerCase(),
    subject: `${firm}: your renewal on ${date}`,
    body: [
      `Hi ${name},`,
      `Your plan for ${firm} renews on ${date}. You have ${30 + ((index * 13) % 60)} seats today, and if you renew early you keep the price of €49/seat for another year.`,
      `I am in ${pick('Berlin,Lyon,Milan,Oslo,Porto')} next month. Would a coffee suit?`,
      `Best,\n${pick('Ada Moreno,Jonas Weber,Mei Lin')}`,
      `Unsubscribe: https://acme.example/u/${(1e9 + index * 7_654_321).toString(16)}`,
    ].join('\n\n'),
  };
}

/** A gate whose drafts go to `desk:sales` in the campaign `spring`. */
export function startCampaign(config: GateConfig) {
  const people = deskChannel();
  const gate = startGate({ ...config, channels: [people.channel] });
  const scope = (name: string): ReviewerScope => ({
    person: people.person(name),
    campaign: { name: 'spring', owner: undefined },
    sees: (address) => address === 'desk:sales',
  });
  async function open(draft: Content, options: ReviewOptions = {}, channel = 'desk:sales') {
    await gate.open(draft, 'all', channel, { campaign: 'spring', ...options });
    return people.next();
  }
  return { gate, people, scope, open, desk: people.desk };
}
