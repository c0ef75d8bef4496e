import { DeliveryFault } from '../../../gate/errors.ts';
import { MAX_RECIPIENTS } from '../../../gate/sending/message.ts';
import type { Outbound } from '../../../gate/sending/outbound.ts';
import type { Records } from '../../../gate/store.ts';
import type { MailServer } from '../mail-server.ts';
import { createPace } from '../send-rate.ts';
import { createConnections } from '../smtp-pool.ts';
import { createSmtp, type Mailbox } from '../smtp.ts';
import { deliveryNotice } from './delivery-notice.ts';
import { handOver } from './hand-over.ts';

export interface OutboundSettings {
  server: MailServer;
  connections: number;
  /** For approved mail alone. */
  perMinute: number | undefined;
  /** The account that mails reviewers, if there is one. Its limit also covers whatever else goes through it. */
  own: { server: MailServer; from: Mailbox; perMinute: number | undefined } | undefined;
}

/** Runs at most `most` calls at once, in the order in which they came. */
function createTurns(most: number): <Result>(act: () => Promise<Result>) => Promise<Result> {
  const waiting: (() => void)[] = [];
  let running = 0;
  return async (act) => {
    if (running < most) running++;
    else await new Promise<void>((start) => waiting.push(start));
    try {
      return await act();
    } finally {
      const next = waiting.shift();
      if (next) next();
      else running--;
    }
  };
}

export function createOutbound(
  { server, connections, perMinute, own }: OutboundSettings,
  records: Records,
  closing: AbortSignal,
): Outbound & { check(): Promise<unknown> } {
  const connect = createConnections(server, { maxConnections: connections, maxRecipients: MAX_RECIPIENTS });
  const inTurn = createTurns(connections);
  const notices = createSmtp(own?.server ?? server, 1);
  const approvedPace = perMinute
    ? createPace(records, perMinute, 'HUMAN_GATE_RELAY_MAILS_PER_MINUTE')
    : undefined;
  const ownPace = own?.perMinute ? createPace(records, own.perMinute, 'SMTP_MAILS_PER_MINUTE') : undefined;
  const paces = [approvedPace, server === own?.server ? ownPace : undefined];

  return {
    closing,

    async send(handover) {
      for (const pace of paces) pace?.checkRoom(handover.owner);
      for (const pace of paces) await pace?.takeSlot(handover.owner);
      return connect((transport) =>
        inTurn(async () => {
          closing.throwIfAborted();
          return handOver(transport, server, handover, closing);
        }),
      ).catch((fault: DeliveryFault) => {
        // Only a wait for a slot may go on without end. A login that is throttled counts toward the day.
        throw new DeliveryFault(fault.message);
      });
    },

    async notify(notice) {
      await (own ? ownPace : approvedPace)?.takeSlot(notice.owner);
      // A server that only sends approved mail is known to take the sender's own address, and no other.
      await notices.send(deliveryNotice(notice, own?.from ?? { name: 'human-gate', address: notice.to }));
    },

    check: () => connect((transport) => transport.verify()),
  };
}
