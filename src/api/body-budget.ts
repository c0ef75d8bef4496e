import type { IncomingMessage, ServerResponse } from 'node:http';

/** A body of up to this size costs no more than its socket's buffer, and never waits. */
const SMALL = 64 * 1024;
const STALLED_AFTER = 20_000;

interface Limits {
  /** The largest body that the routes read. One of unknown length counts as that. */
  body: number;
  /** The bytes of all bodies in memory, for one party and for all together. */
  party: number;
  total: number;
  /** How long a request that has its room may move no bytes before its connection is closed. */
  stalledAfter?: number;
}

interface Claim {
  party: string;
  size: number;
  admit(): void;
}

/** Resolves once the request's body may be read. */
export type AdmitBody = (
  exchange: { incoming: IncomingMessage; outgoing: ServerResponse },
  party?: string,
) => Promise<void>;

/**
 * Bounds the bytes of request bodies in memory. A body that does not fit waits unread, which holds its sender back. The
 * smallest goes first, so that an ordinary draft never queues behind uploads.
 */
export function createBodyBudget({ stalledAfter = STALLED_AFTER, ...limits }: Limits): AdmitBody {
  const held = new Map<string, number>();
  let total = 0;
  let waiting: Claim[] = [];

  function charge(party: string, bytes: number): void {
    total += bytes;
    held.set(party, (held.get(party) ?? 0) + bytes);
  }

  function admitIfItFits(claim: Claim): boolean {
    const { party, size } = claim;
    if (total + size > limits.total || (held.get(party) ?? 0) + size > limits.party) return false;
    charge(party, size);
    claim.admit();
    return true;
  }

  return async ({ incoming, outgoing }, party = '') => {
    const { 'content-length': length = 0, 'transfer-encoding': inChunks } = incoming.headers;
    const size = inChunks ? limits.body : Number(length);
    const { socket } = incoming;
    // A body that is too large is refused unread.
    if (size <= SMALL || size > limits.body || socket.destroyed) return;

    await new Promise<void>((admit) => {
      const claim = { party, size, admit };
      if (!admitIfItFits(claim)) waiting = [...waiting, claim].toSorted((a, b) => a.size - b.size);
      // A pipelined response that never got its turn does not close, but its socket does.
      const emitters = [outgoing, socket];
      let released = false;
      function release(): void {
        if (released) return;
        released = true;
        for (const emitter of emitters) emitter.off('close', release);
        if (!waiting.includes(claim)) charge(party, -size);
        waiting = waiting.filter((other) => other !== claim && !admitIfItFits(other));
      }
      for (const emitter of emitters) emitter.on('close', release);
    });
    // With no listener for the timeout, Node closes the connection. It resets the timeout after the response.
    socket.setTimeout(stalledAfter);
  };
}
