import { deskChannel } from '../support/gate.ts';
import { startService } from '../support/service.ts';
import { gateContract } from './gate.ts';

gateContract(async ({ config, channel } = {}) => {
  const people = deskChannel(channel);
  const service = await startService({ ...config, channels: [people.channel] });
  return { gate: service.client(), people };
});
