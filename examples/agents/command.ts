import { fileURLToPath } from 'node:url';

/** The file that `npx human-gate` runs. */
export const humanGateCommand = fileURLToPath(new URL('cli/main.js', import.meta.resolve('human-gate')));
