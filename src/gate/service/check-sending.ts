import { InvalidConfigError, InvalidRequestError } from '../errors.ts';
import { sendLevelError } from '../level.ts';
import type { Request } from '../review/state.ts';
import { sendable } from '../sending/sendable.ts';
import type { SenderRule } from '../sending/senders.ts';
import type { Core } from './core.ts';

/** Who an API key may send as. Give it to `whyNotSender`. */
export function senderRuleOf(core: Core, owner: string | undefined): SenderRule {
  const senders = owner === undefined ? undefined : core.currentPolicy()?.keys[owner]?.senders;
  return { senders, internalDomains: core.policy.internalDomains };
}

/** Refuses a request with `send` that the gate could not carry out. */
export function checkSending(core: Core, { content, level, owner }: Omit<Request, 'key'>): void {
  if (level !== 'external' && level !== 'all') throw sendLevelError();
  if (!core.outbound)
    throw new InvalidConfigError('options.send needs a gate that sends. Set HUMAN_GATE_SEND=true on the gate.');
  const message = sendable(content, senderRuleOf(core, owner));
  if (typeof message === 'string') throw new InvalidRequestError(message);
}
