import { createGate } from '../app/create-gate.ts';
import type { Gate } from '../gate/gate.ts';

export async function withGate(act: (gate: Gate) => Promise<void>): Promise<void> {
  const gate = createGate();
  try {
    await act(gate);
  } finally {
    await gate.close();
  }
}
