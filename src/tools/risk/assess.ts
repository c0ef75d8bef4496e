import { InvalidRequestError, messageOf } from '../../gate/errors.ts';
import type { Reader, Reading } from './reading.ts';
import { followCommand } from './shell/follow-command.ts';
import { excerpt, HOLE, TOOLS, type Action, type Rule, type Step } from './step.ts';

export interface Risk {
  /** Sorted, and empty for a harmless action. */
  categories: string[];
  /** Short lines for a reviewer, at least one for each category. */
  reasons: string[];
}

const MAX_CHARACTERS = 256 * 1024;
const MAX_WORK = 8 * MAX_CHARACTERS;
const WORK_PER_LEVEL = 50;
const MAX_DEPTH = 16;
const MAX_REASONS_PER_CATEGORY = 5;
const COMPUTED_LINE = new RegExp(String.raw`^[ \t]*${HOLE}\w+[ \t;]*$`, 'm');

/** Checks every step of an action against every rule. Unreadable code is reported as a step too. */
export function assess(action: Action, rules: Rule[], readers: Record<Action['tool'], Reader>): Risk {
  checkAction(action);
  const found = new Map<string, Set<string>>();
  let work = 0;
  let depth = 0;

  function note(category: string, reason: string): void {
    const reasons = found.get(category) ?? new Set();
    if (reasons.size < MAX_REASONS_PER_CATEGORY) found.set(category, reasons.add(reason));
  }

  function report(step: Step): void {
    for (const rule of rules) {
      try {
        const reason = rule.check(step);
        if (reason) note(rule.category, typeof reason === 'string' ? reason : `Matches ${rule.category}`);
      } catch (error) {
        note(rule.category, `A rule failed: ${excerpt(messageOf(error))}`);
      }
    }
  }

  function nested(read: () => void): void {
    if (depth >= MAX_DEPTH) return reading.unreadable('Nested too deeply to check');
    work += WORK_PER_LEVEL;
    depth++;
    read();
    depth--;
  }

  const reading: Reading = {
    report,
    files: new Map(),
    unreadable: (why) => report({ kind: 'unreadable', why }),
    spend(text) {
      work += text.length + 1;
      if (work > MAX_WORK) throw new RangeError('The allowance is used up.');
      return text;
    },
    follow({ tool, text }, input) {
      if (COMPUTED_LINE.test(text)) {
        reading.unreadable(`Runs code that is known only at run time: ${excerpt(text)}`);
        if (!text.trim().includes('\n')) return;
      }
      nested(() => readers[tool](reading.spend(text), reading, input));
    },
    run(words, input) {
      reading.spend(words.join(' ') + (input ?? ''));
      nested(() => followCommand(words, input, reading));
    },
  };

  try {
    if (action.text.length > MAX_CHARACTERS) reading.unreadable('Too long to check');
    else reading.follow({ ...action, text: action.text.replace(/^\ufeff/, '').replaceAll('\r\n', '\n') });
  } catch (error) {
    const tooMuch = error instanceof RangeError;
    reading.unreadable(
      tooMuch ? 'Too intricate to check' : `Could not be read: ${excerpt(messageOf(error))}`,
    );
  }
  const categories = [...found.keys()].sort();
  return { categories, reasons: [...new Set(categories.flatMap((name) => [...(found.get(name) ?? [])]))] };
}

function checkAction(action: Partial<Action> | null): void {
  if (!TOOLS.some((tool) => tool === action?.tool)) {
    throw new InvalidRequestError('An action needs "tool" to be "shell", "python" or "javascript".');
  }
  if (typeof action?.text !== 'string')
    throw new InvalidRequestError('An action needs "text" to be a string.');
}
