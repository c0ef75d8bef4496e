import { readFile } from 'node:fs/promises';
import { InvalidConfigError, messageOf } from '../../gate/errors.ts';
import { decodeText } from '../../gate/text/encoding.ts';
import { explain, fileName, type Rule, type Step } from './step.ts';

const KEYS = ['category', 'command', 'call', 'unless', 'reason'];

/** Validated by hand, because importing zod would slow the hook's start-up too much. */
export async function readRulesFile(path: string): Promise<Rule[]> {
  try {
    const entries: unknown = JSON.parse(decodeText(await readFile(path), 'It'));
    if (!Array.isArray(entries)) throw new Error('It must be a JSON array of rules.');
    return entries.map((entry, index) => toRule(entry, `Rule ${index + 1}`));
  } catch (error) {
    throw new InvalidConfigError(
      `Cannot use the rules file ${path} (HUMAN_GATE_RISK_RULES or --rules). ${messageOf(error)}`,
    );
  }
}

function toRule(entry: unknown, label: string): Rule {
  if (typeof entry !== 'object' || entry === null) throw new Error(`${label} must be an object.`);
  for (const [key, value] of Object.entries(entry)) {
    if (!KEYS.includes(key))
      throw new Error(`${label} has the unknown key "${key}". Use ${KEYS.join(', ')}.`);
    if (typeof value !== 'string' || !value.trim()) throw new Error(`${label} needs text for "${key}".`);
  }
  const { category = '', command, call, unless, reason } = entry as Record<string, string | undefined>;
  if (!/^[a-z][a-z\d-]*$/.test(category)) {
    throw new Error(`${label} needs a "category" of lower-case letters, digits and hyphens.`);
  }
  if (!command === !call) throw new Error(`${label} needs exactly one of "command" and "call".`);
  if (call && unless) throw new Error(`${label} has "unless", which goes with "command" only.`);

  const [program = '', ...wanted] = wordsOf(command ?? call);
  const name = command ? fileName(program).toLowerCase() : program;
  function check(step: Step): string | undefined {
    if (step.kind !== (command ? 'command' : 'call') || !('name' in step)) return undefined;
    const args = step.kind === 'command' ? step.args : [];
    const present = (pattern: string): boolean => args.some((arg) => fits(arg, pattern));
    if (!fits(step.name, name) || !wanted.every(present) || wordsOf(unless).some(present)) return undefined;
    return explain(reason ?? `Matches a rule for ${category}`, step);
  }
  return { category, check };
}

function wordsOf(text: string | undefined): string[] {
  return text?.match(/\S+/g) ?? [];
}

/** `*` stands for any characters. Matched piece by piece, so that no pattern can be slow. */
function fits(text: string, pattern: string): boolean {
  const [first = '', ...pieces] = pattern.split('*');
  const last = pieces.pop();
  if (last === undefined) return text === first;
  let from = first.length;
  for (const piece of pieces) {
    const at = text.indexOf(piece, from);
    if (at < 0) return false;
    from = at + piece.length;
  }
  return text.startsWith(first) && text.slice(from).endsWith(last);
}
