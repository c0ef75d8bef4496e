import { diagnose } from '../../src/app/diagnose.ts';
import type { GateConfig } from '../../src/index.ts';
import { freePort } from './free-port.ts';
import { scratchFolder } from './scratch.ts';

/** What `doctor` finds, one line a check. */
export async function findings(config: GateConfig) {
  const checks = await diagnose({
    config: { dataDir: scratchFolder(), port: await freePort(), ...config },
    environment: {},
  });
  return checks.map(({ status, name, detail }) => `${status} ${name}: ${detail}`).join('\n');
}
