import { InvalidConfigError } from '../gate/errors.ts';
import type { Reviews } from '../gate/service/reviews.ts';

export function connectService(_service: {
  url: string;
  apiKey: string;
  patience: number;
}): Reviews & { close(): Promise<void> } {
  throw new InvalidConfigError('HUMAN_GATE_URL is not supported yet.');
}
