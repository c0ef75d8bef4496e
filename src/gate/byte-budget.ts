/** The bytes that may be in memory, for one party and for all together. */
export interface ByteLimits {
  party: number;
  total: number;
}

export interface Reservation {
  /** Resolves once the bytes fit. */
  admitted: Promise<void>;
  /** Gives the room back, or stops waiting for it. It counts once. */
  release(this: void): void;
}

export type Reserve = (party: string, size: number) => Reservation;

interface Claim {
  party: string;
  size: number;
  admit(): void;
}

/** Bounds the bytes of uploads in memory. The smallest goes first, so that an ordinary draft never queues behind others. */
export function createByteBudget(limits: ByteLimits): Reserve {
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

  return (party, size) => {
    const claim: Claim = { party, size, admit() {} };
    const admitted = new Promise<void>((admit) => (claim.admit = admit));
    if (!admitIfItFits(claim)) waiting = [...waiting, claim].toSorted((a, b) => a.size - b.size);
    let released = false;
    return {
      admitted,
      release() {
        if (released) return;
        released = true;
        if (!waiting.includes(claim)) charge(party, -size);
        waiting = waiting.filter((other) => other !== claim && !admitIfItFits(other));
      },
    };
  };
}
