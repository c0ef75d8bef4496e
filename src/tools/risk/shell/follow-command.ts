import type { Reading } from '../reading.ts';
import { excerpt, fileName, isKnown, type CommandStep } from '../step.ts';
import { followInterpreter, followScript } from './interpreters.ts';
import { noteDownloads } from './output-of.ts';
import { followWrapper } from './wrappers.ts';

export function followCommand(words: string[], input: string | undefined, reading: Reading): void {
  const [path, ...args] = words;
  if (path === undefined) return;
  const file = fileName(path);
  if (!isKnown(file) || (file !== '[' && /[*?[]|\{[^,]{0,99},/.test(file.slice(0, 200)))) {
    return reading.unreadable(`Runs a command whose name is computed: ${excerpt(words.join(' '))}`);
  }
  const step: CommandStep = { kind: 'command', name: file.toLowerCase().replace(/\.exe$/, ''), args, input };
  reading.report(step);
  noteDownloads(step, reading.files);
  if (path.includes('/')) followScript(path, undefined, reading);
  followWrapper(step, reading);
  followInterpreter(step, reading);
}
