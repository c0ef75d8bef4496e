import { isAbsolute, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { InvalidConfigError, messageOf } from '../gate/errors.ts';
import type { Environment } from './config.ts';

/** The default export of a module in `HUMAN_GATE_PLUGINS`: a path or a package, found from the working folder. */
export async function loadPlugin(specifier: string): Promise<unknown> {
  const { resolve: resolveImport } = await import('import-meta-resolve');
  const isPath = specifier.startsWith('.') || isAbsolute(specifier);
  try {
    const url = resolveImport(
      isPath ? pathToFileURL(specifier).href : specifier,
      pathToFileURL(resolve('.env')).href,
    );
    return ((await import(url)) as { default?: unknown }).default;
  } catch (error) {
    const advice = isPath ? '' : ' A path must start with ./ or /.';
    const cause = messageOf(error).replace(/ imported from .*|\.?$/s, '.');
    throw new InvalidConfigError(`HUMAN_GATE_PLUGINS: ${specifier} could not be loaded. ${cause}${advice}`);
  }
}

/** For the hook and `verify`. The agent can write their working folder, so no code may be looked up from it. */
export function requireAbsolutePlugins({
  HUMAN_GATE_PLUGINS: list = '',
  HUMAN_GATE_URL: url,
}: Environment): void {
  const relative = list.split(',').find((item) => item.trim() && !isAbsolute(item.trim()));
  if (relative && !url?.trim())
    throw new InvalidConfigError(
      `HUMAN_GATE_PLUGINS: give ${relative.trim()} as an absolute path here, because the agent can write the working folder.`,
    );
}
