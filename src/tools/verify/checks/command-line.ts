import { z } from 'zod';
import { shellQuote } from '../../../gate/text/format.ts';

export const CommandLine = z.union(
  [z.string().trim().min(1, 'a command is empty'), z.tuple([z.string().min(1)], z.string())],
  'expected a command, as a string or a list of arguments',
);
export type CommandLine = z.infer<typeof CommandLine>;

const PLAIN = String.raw`[\p{L}\p{M}\p{N}_@%+=:,./-]`;
const PLAIN_WORD = new RegExp(`^${PLAIN}+$`, 'u');
const PIECE = new RegExp(String.raw`([ \t]+)|(${PLAIN}+)|'([^']*)'|"([^"$\x60\\]*)"|\\([^\n])|[^]`, 'gu');
const OPERATOR = /[$`\n&|;]|^\d?[<>]/;
const SHELL = /^(?:\/usr)?(?:\/bin\/)?(?:ba|da|z)?sh$/;

/**
 * Equal for two spellings of one command, such as `pytest -k "a b"` and its list of arguments. A line with
 * operators or expansions equals only itself, since `['a', '&&', 'b']` never ran `b`.
 */
export function identityOf(command: CommandLine): string {
  const words = typeof command === 'string' ? wordsOf(command) : command;
  if (!words) return JSON.stringify(command);
  const [program = '', flag = '', script = ''] = words;
  const wrapped = words.length === 3 && SHELL.test(program) && /^-l?c$/.test(flag);
  return wrapped ? identityOf(script.trim()) : JSON.stringify(words);
}

/** A logged argument list also matches its space-joined form, unless that contains shell operators. */
export function identitiesOfRun(command: CommandLine): Set<string> {
  const joinable = typeof command !== 'string' && !command.some((word) => OPERATOR.test(word));
  return new Set([identityOf(command), ...(joinable ? [identityOf(command.join(' '))] : [])]);
}

function wordsOf(line: string): string[] | undefined {
  const words = [''];
  for (const [, space, ...spellings] of line.matchAll(PIECE)) {
    const text = spellings.find((spelling) => spelling !== undefined);
    if (space) words.push('');
    else if (text === undefined) return undefined;
    else words[words.length - 1] += text;
  }
  return words;
}

const quote = (word: string): string => (PLAIN_WORD.test(word) ? word : shellQuote(word));

export const formatCommand = (command: CommandLine): string =>
  typeof command === 'string' ? command : command.map(quote).join(' ');

export function howToRecord(command: CommandLine): string {
  const needsShell = typeof command === 'string' && (!wordsOf(command) || /^(?:\w+=|cd )/.test(command));
  return `human-gate record -- ${needsShell ? quote(command) : formatCommand(command)}`;
}
