import { InvalidConfigError, messageOf } from '../../gate/errors.ts';
import { assess, type Risk } from './assess.ts';
import type { Reader } from './reading.ts';
import { chooseRules } from './rules.ts';
import { readShell } from './shell/read-shell.ts';
import type { Action, Rule } from './step.ts';

export type Detector = (action: Action) => Promise<Risk>;

const LOADERS = {
  python: async (): Promise<Reader> => (await import('./code/read-python.ts')).readPython,
  javascript: async (): Promise<Reader> => (await import('./code/read-javascript.ts')).readJavaScript,
};

/**
 * `detectRisk` for short-lived processes: it reads the settings, and loads the Python or JavaScript parser
 * only when an action needs it. `flags` override the settings.
 * @throws {InvalidConfigError} For an unknown category or an invalid rules file.
 */
export async function loadDetector(
  env: Record<string, string | undefined>,
  flags: { categories?: string | undefined; rules?: string | undefined } = {},
): Promise<Detector> {
  const path = flags.rules ?? env['HUMAN_GATE_RISK_RULES']?.trim();
  const ownRules = path ? await (await import('./rules-file.ts')).readRulesFile(path) : [];
  const rules =
    flags.categories === undefined
      ? rulesFor('HUMAN_GATE_RISK_CATEGORIES', env['HUMAN_GATE_RISK_CATEGORIES'], ownRules)
      : rulesFor('--categories', flags.categories, ownRules);

  const missing = new Set<keyof typeof LOADERS>();
  const readers: Record<Action['tool'], Reader> = {
    shell: readShell,
    python: () => void missing.add('python'),
    javascript: () => void missing.add('javascript'),
  };

  return async function detect(action) {
    const risk = assess(action, rules, readers);
    if (missing.size === 0) return risk;
    for (const tool of missing) {
      readers[tool] = await LOADERS[tool]();
      missing.delete(tool);
    }
    return detect(action);
  };
}

function rulesFor(source: string, list: string | undefined, rules: Rule[]): Rule[] {
  const names = list?.toLowerCase().match(/[^\s,]+/g) ?? undefined;
  try {
    return chooseRules({ categories: names, rules });
  } catch (error) {
    throw new InvalidConfigError(`${source}: ${messageOf(error)}`);
  }
}
