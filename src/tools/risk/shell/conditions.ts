import { isAmong, isDryRun, readArguments } from './arguments.ts';

/** Whether a program, given these arguments and this input, has the effect in question. */
export type Test = (args: string[], input?: string) => boolean;

export const always: Test = () => true;
export const withOption =
  (options: string, valued = ''): Test =>
  (args) =>
    readArguments(args, valued).has(options);
export const withoutOption =
  (options: string, valued = ''): Test =>
  (args) =>
    !readArguments(args, valued).has(options);
export const withWord =
  (words: string): Test =>
  (args) =>
    args.some((arg) => isAmong(arg, words));
export const subcommand =
  (names: string, valued = ''): Test =>
  (args) =>
    isAmong(readArguments(args, valued).operands[0], names) && !isDryRun(args);
