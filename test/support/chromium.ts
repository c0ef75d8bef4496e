import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';
import { findProgram } from './programs.ts';

/** The system's Chromium, with everything that calls home switched off. */
export function launchChromium() {
  return chromium.launch({
    executablePath: fileURLToPath(new URL('lean-chromium.sh', import.meta.url)),
    env: { ...process.env, CHROMIUM: findProgram('chromium') ?? 'chromium' },
    args: ['--disable-background-networking', '--disable-component-update', '--disable-sync', '--no-pings'],
  });
}
