import { assess, type Risk } from './assess.ts';
import { readJavaScript } from './code/read-javascript.ts';
import { readPython } from './code/read-python.ts';
import { chooseRules, type RiskOptions } from './rules.ts';
import { readShell } from './shell/read-shell.ts';
import type { Action } from './step.ts';

export type { Risk } from './assess.ts';
export type { RiskOptions } from './rules.ts';
export { isKnown } from './step.ts';
export type { Action, CallStep, CommandStep, Rule, Step, Value } from './step.ts';

/**
 * Says whether a person should see an action before it runs. It parses, and never runs anything.
 * Text that cannot be read is `opaque`. This guards against mistakes and is no sandbox.
 *
 * @example
 * detectRisk({ tool: 'shell', text: 'npm test && git push' }).categories; // ['git-push']
 * @throws {InvalidRequestError} For a malformed action or an unknown category, never for what the text says.
 */
export function detectRisk(action: Action, options: RiskOptions = {}): Risk {
  return assess(action, chooseRules(options), {
    shell: readShell,
    python: readPython,
    javascript: readJavaScript,
  });
}
