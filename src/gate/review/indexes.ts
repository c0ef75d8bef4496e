import type { Status } from '../gate.ts';
import { sha256 } from '../json.ts';
import { stageDeliveries, type ReviewState } from './state.ts';

const digest = (...parts: unknown[]): string => sha256(JSON.stringify(parts)).slice(0, 32);

/** The owner of a campaign that a caller without an API key opened. An absent owner means every owner. */
export const NO_OWNER = '';

/** The name of each list that a store keeps. Callers' own words are hashed, so they can never name another list. */
export const INDEX = {
  reviews({
    owner,
    campaign,
    status,
  }: {
    owner?: string | undefined;
    campaign?: string | undefined;
    status?: Status | undefined;
  } = {}): string {
    const scope = owner === undefined && campaign === undefined ? 'all' : digest(owner, campaign);
    return status ? `${scope}:${status}` : scope;
  },
  /** Ever sent to this channel. */
  sentTo: (channel: string): string => `sent:${channel}`,
  /** Waiting for a decision on this channel. */
  waitingOn: (channel: string): string => `waiting:${channel}`,
  rejections: (owner: string | undefined, hash: string): string => `rejected:${digest(owner, hash)}`,
};

export function indexesOf(state: ReviewState): Set<string> {
  const { owner, campaign, hash } = state.request;
  const scopes = [
    {},
    { owner },
    { campaign },
    ...(campaign === undefined ? [] : [{ owner: owner ?? NO_OWNER, campaign }]),
  ];
  const asking = state.status === 'pending' ? stageDeliveries(state) : [];
  return new Set([
    ...scopes.flatMap((scope) => [INDEX.reviews(scope), INDEX.reviews({ ...scope, status: state.status })]),
    ...state.deliveries.flatMap(({ channel }) => (channel ? INDEX.sentTo(channel) : [])),
    ...asking.flatMap(({ channel, status }) =>
      channel && status !== 'failed' ? INDEX.waitingOn(channel) : [],
    ),
    ...(state.status === 'rejected' ? [INDEX.rejections(owner, hash)] : []),
  ]);
}

/** Keys are per owner. */
export function scopedKey(owner: string | undefined, key: string): string {
  return digest(owner, key);
}

export function heldKey({ request: { owner, key }, keyFreed }: ReviewState): string | undefined {
  return key && !keyFreed ? scopedKey(owner, key.name) : undefined;
}
