import { deskChannel, onRedis, startGate } from '../support/gate.ts';
import { gateContract } from './gate.ts';

onRedis((freshStore) => {
  gateContract(async ({ config, channel } = {}) => {
    const people = deskChannel(channel);
    return { gate: startGate({ ...freshStore().config, ...config, channels: [people.channel] }), people };
  });
});
