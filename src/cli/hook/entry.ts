// The build bundles this as hook.cjs, which Node loads in a fraction of the time.
import { runHook } from './run-hook.ts';

void runHook(process.argv.slice(2));
