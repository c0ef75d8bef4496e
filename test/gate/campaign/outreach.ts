import type { ReviewerScope } from '../../../src/gate/campaign/waiting-for.ts';
import type { Content, GateConfig, ReviewOptions } from '../../../src/index.ts';
import { deskChannel, startGate } from '../../support/gate.ts';

export const draftFor = (name: string, offer = '40%') => ({
  to: `${name.toLowerCase()}@client.example`,
  subject: 'Spring pricing',
  body: `Hi ${name},\n\nWe can offer ${offer} off for 40 seats. Reply STOP to opt out.`,
});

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
