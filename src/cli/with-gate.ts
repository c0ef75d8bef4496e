import { createGate } from '../app/create-gate.ts';
import type { Gate } from '../gate/gate.ts';

export async function withGate<T>(act: (gate: Gate) => Promise<T>): Promise<T> {
  const gate = createGate();
  try {
    return await act(gate);
  } finally {
    await gate.close();
  }
}
