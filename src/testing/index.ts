export { channelContract, type ChannelDriver } from './channel-contract.ts';
