import { Option } from 'commander';
import { reveal } from '../gate/reveal.ts';
import { jsonText } from './json-text.ts';

export interface OutputFlags {
  output: 'text' | 'json';
}

export function outputOption(): Option {
  return new Option('--output <format>', 'how to print the result').choices(['text', 'json']).default('text');
}

/** A line of the result, on standard output. Control characters cannot reach the terminal. */
export function print(line: string): void {
  process.stdout.write(`${reveal(line)}\n`);
}

export function printJson(value: unknown): void {
  process.stdout.write(`${jsonText(value, process.stdout.isTTY ? 2 : 0)}\n`);
}

/** A line of progress or advice, on standard error. */
export function tell(line: string): void {
  process.stderr.write(`${reveal(line)}\n`);
}
