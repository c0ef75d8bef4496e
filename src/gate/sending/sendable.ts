import type { Json } from '../content/json.ts';
import { without } from './addresses.ts';
import { namedRecipients, readMessage, recipientsOf, type Message } from './message.ts';
import { whyNotSender, type SenderRule } from './senders.ts';

/** The message, or why the gate will not send it. Asked at opening, of every edit, and before each attempt. */
export function sendable(content: Json, rule: SenderRule): Message | string {
  const message = readMessage(content);
  if (typeof message === 'string') return message;
  const senders = [message.from, message.sender, message.envelope?.from];
  return senders.map((one) => one && whyNotSender(one.address, rule)).find(Boolean) ?? message;
}

export function whyUnsendableEdit(before: Json, after: Json, rule: SenderRule): string | undefined {
  const [was, now] = [readMessage(before), sendable(after, rule)];
  if (typeof now === 'string') return now;
  const added = without(namedRecipients(now), typeof was === 'string' ? [] : namedRecipients(was));
  const [missed] = without(added, recipientsOf(now));
  return missed && `${missed} would not get it. Add the address to the envelope too.`;
}
