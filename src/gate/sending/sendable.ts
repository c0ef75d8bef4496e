import type { Json } from '../content/json.ts';
import type { Rulebook } from '../review/rules.ts';
import { without } from './addresses.ts';
import { namedRecipients, readMessage, recipientsOf, type Message } from './message.ts';
import { whyNotSender, type SenderRule } from './senders.ts';

export function senderRuleUnder(
  { rulebook, internalDomains }: Pick<SenderRule, 'internalDomains'> & { rulebook?: Rulebook | undefined },
  owner: string | undefined,
): SenderRule {
  return { senders: owner === undefined ? undefined : rulebook?.sendersOf(owner), internalDomains };
}

/** The message, or why the gate will not send it. Asked at opening, of every edit, and before each attempt. */
export function sendable(content: Json, rule: SenderRule): Message | string {
  const message = readMessage(content);
  return typeof message === 'string' ? message : (whyNotSenders(message, rule) ?? message);
}

const whyNotSenders = ({ from, sender, envelope }: Message, rule: SenderRule): string | undefined =>
  [from, sender, envelope?.from].map((one) => one && whyNotSender(one.address, rule)).find(Boolean);

export function whyUnsendableEdit(before: Json, after: Json, rule: SenderRule): string | undefined {
  const [was, now] = [readMessage(before), readMessage(after)];
  if (typeof now === 'string') return now;
  // It names no pattern of the policy, since the editor may be an outsider.
  if (whyNotSenders(now, rule))
    return 'The gate may not send as that address. Put the sender back as it was.';
  const added = without(namedRecipients(now), typeof was === 'string' ? [] : namedRecipients(was));
  const [missed] = without(added, recipientsOf(now));
  return missed && `${missed} would not get it. Add the address to the envelope too.`;
}
