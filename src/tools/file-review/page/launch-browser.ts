import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { pathToFileURL } from 'node:url';

const REMOTE_SIGNS = ['CI', 'GITHUB_ACTIONS', 'BUILDKITE', 'JENKINS_URL', 'SSH_CONNECTION', 'SSH_TTY'];
const OPENERS: Partial<Record<NodeJS.Platform, string>> = { darwin: 'open', win32: 'explorer.exe' };

/** Why nobody would see a browser started here, or `undefined` if someone would. */
export function whyHeadless(environment: NodeJS.ProcessEnv, platform: NodeJS.Platform): string | undefined {
  const sign = REMOTE_SIGNS.find((name) => environment[name]);
  if (sign) return `${sign} is set`;
  const hasDisplay = platform !== 'linux' || environment['DISPLAY'] || environment['WAYLAND_DISPLAY'];
  return hasDisplay ? undefined : 'there is no display';
}

/** Hands the page to the system's browser without waiting for it. Resolves with the reason if it cannot. */
export async function launchBrowser(page: string): Promise<string | undefined> {
  const opener = OPENERS[process.platform] ?? 'xdg-open';
  const child = spawn(opener, [pathToFileURL(page).href], { detached: true, stdio: 'ignore' });
  child.unref();
  return once(child, 'spawn').then(
    () => undefined,
    () => `${opener} could not be started`,
  );
}
