import type { FileReviewPorts } from '../tools/file-review/file-review.ts';
import { openBackend } from './backend.ts';
import { builtInSpelling } from './built-in-channels.ts';
import { openRuntime } from './runtime.ts';

/** The gates that file review runs on. */
export const FILE_REVIEW_GATES: Omit<FileReviewPorts, 'tell'> = {
  openLocalGate: (dataDir, channel) =>
    openRuntime({ config: { dataDir, channels: [channel] }, environment: {}, listens: false }),
  openBackend,
  sameAddress: (a, b) => builtInSpelling(a) === builtInSpelling(b),
};
