import type { AddressRules } from '../../gate/address.ts';

const ID = /^(?:[CGDUWS][A-Z0-9]{8,14}|(?=.*\d)[CGDUWS][A-Z0-9]{2,7}|[cgduws]\d[a-z0-9]{7,13})$/;
const MENTION = /^<(?:#|@|!subteam\^)([A-Z0-9]+)(?:\|[^>]*)?>$/;
const LINK =
  /^https:\/\/(?:[\w-]+\.)*slack\.com\/(?:archives|team|client\/\w+)\/([CGDUW][A-Z0-9]+)(?:[/?#].*)?$/i;
const NAME = /^([#@])\s*([\p{L}\p{N}_.-]{1,80})$/u;

/** `C024BE91L`, `#name`, `U024BE7LH`, `S0614TZR7` or `@group`, from any way of writing it. */
export function parseSlackAddress(text: string): string | undefined {
  const id = MENTION.exec(text)?.[1] ?? LINK.exec(text)?.[1] ?? ID.exec(text)?.[0];
  return id?.toUpperCase() ?? NAME.exec(text)?.slice(1).join('').toLowerCase();
}

export const SLACK_ADDRESSES = {
  name: 'slack',
  addressHint: '#name, a Slack id or URL',
  masksCredentials: true,
  accepts: (address) => parseSlackAddress(address) === address,
  normalizeAddress: (text) => parseSlackAddress(text) ?? text,
  addressKind: (address) => (/^[UW]/.test(address) ? 'person' : /^[S@]/.test(address) ? 'group' : 'room'),
} satisfies AddressRules;
