import { resolve } from 'node:path';
import type { Risk } from '../../tools/risk/assess.ts';
import type { Detector } from '../../tools/risk/load-detector.ts';
import { commandOf, type ToolUse } from './tool-use.ts';

const HOST_SETTINGS = /\.claude[\\/]settings(\.local)?\.json(?![\w.])/i;
const DECIDING_COMMAND = /\bhuman-gate(?:@\S{1,40})?\s+(approve|reviewer|hook\s+setup)\b/;

interface Watchlist {
  /** Tools whose every call is reviewed. `*` stands for any characters. */
  tools: readonly string[];
  /** The hook's own settings and rules. */
  files: readonly string[];
  loadDetector(): Promise<Detector>;
}

export async function assessToolUse(use: ToolUse, watchlist: Watchlist): Promise<Risk> {
  const command = commandOf(use);
  let risk: Risk = { categories: [], reasons: [] };
  if (command !== undefined) {
    const detect = await watchlist.loadDetector();
    risk = await detect({ tool: 'shell', text: command });
  }
  const tampering = whyItTouchesTheGate(use, command, watchlist.files);
  if (tampering) add('gate-settings', tampering);
  if (watchlist.tools.some((pattern) => matches(use.tool, pattern)))
    add('named-tool', `Every call of ${use.tool} is reviewed`);
  return risk;

  function add(category: string, reason: string): void {
    risk.categories.push(category);
    risk.reasons.push(reason);
  }
}

function matches(tool: string, pattern: string): boolean {
  return new RegExp(`^${pattern.replaceAll('.', '\\.').replaceAll('*', '.*')}$`, 'i').test(tool);
}

/** A refused agent may try to switch the gate off. This catches only the obvious ways. */
function whyItTouchesTheGate(
  use: ToolUse,
  command: string | undefined,
  files: readonly string[],
): string | undefined {
  const deciding = command?.match(DECIDING_COMMAND);
  if (deciding) return `Could let the agent approve its own calls: human-gate ${deciding[1]}`;
  if (command && (HOST_SETTINGS.test(command) || files.some((file) => command.includes(file))))
    return 'Names a file that can switch this gate off';
  const target = use.input['file_path'];
  if (!/^(Write|Edit|MultiEdit)$/.test(use.tool) || typeof target !== 'string') return undefined;
  const path = resolve(use.directory ?? '', target);
  return HOST_SETTINGS.test(path) || files.includes(path)
    ? 'Changes a file that can switch this gate off'
    : undefined;
}
