import { createGate } from '../app/create-gate.ts';
import type { Gate } from '../gate/gate.ts';
import { closeAfter } from '../tools/close-after.ts';

export const withGate = <T>(act: (gate: Gate) => Promise<T>): Promise<T> => closeAfter(createGate(), act);
