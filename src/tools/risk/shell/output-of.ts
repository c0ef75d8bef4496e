import { fileName, hole, type CommandStep } from '../step.ts';
import { isAmong, readArguments, readLeading } from './arguments.ts';

const PRINTS_SHELL_SETUP =
  /^(ssh-agent|dircolors|\w+env (init|virtualenv-init)|(brew|\S+\/brew) shellenv|(\S+\/)?(conda|mamba|micromamba) shell|direnv (hook|export)|(fnm|opam|docker-machine) env|(mise|rtx) (activate|env)|(starship|zoxide) init|minikube (-p \S+ )?docker-env|poetry env activate|\S+ completion)\b/;

const fileKey = (path: string): string => path.replace(/^\.\//, '');
// `cd` is not tracked, so a download is also recorded under its bare file name.
const downloadKey = (path: string): string => `\0${fileName(path)}`;

export function noteFile(files: Map<string, string>, path: string, text: string, append = false): void {
  if (path === '/dev/null') return;
  files.set(fileKey(path), (append ? (writtenTo(files, path) ?? '') : '') + text);
}

export function writtenTo(files: Map<string, string>, path: string): string | undefined {
  return files.get(fileKey(path)) ?? files.get(downloadKey(path));
}

export function noteDownloads({ name, args }: CommandStep, files: Map<string, string>): void {
  if (!isAmong(name, 'curl wget')) return;
  for (const file of downloadsOf(name, args)) {
    noteFile(files, file, hole('download'));
    if (file !== '/dev/null') files.set(downloadKey(file), hole('download'));
  }
}

/** What a command prints, as far as can be told. Records the files that it writes. */
export function outputOf(words: string[], input: string | undefined, files: Map<string, string>): string {
  const [path = '', ...args] = words[0] === 'sudo' ? words.slice(1) : words;
  const name = fileName(path);
  const unknown = `${hole('output')}\n`;
  switch (name) {
    case 'echo':
      return `${unescape(args.slice(/^-[neE]+$/.test(args[0] ?? '') ? 1 : 0).join(' '))}\n`;
    case 'printf':
      return printf(args);
    case 'cat': {
      const paths = readArguments(args).operands;
      if (paths.length > 1) return unknown;
      return (paths[0] === undefined || paths[0] === '-' ? input : writtenTo(files, paths[0])) ?? unknown;
    }
    case 'tee':
      for (const file of readArguments(args).operands) noteFile(files, file, input ?? unknown);
      return input ?? unknown;
    case 'which':
    case 'command':
      return name === 'which' || args[0] === '-v' ? (readLeading(args).operands[0] ?? unknown) : unknown;
    case 'curl':
    case 'wget':
      return `${hole('download')}\n`;
    default:
      if (isAmong(name, 'cd true : set export')) return '';
      return PRINTS_SHELL_SETUP.test(words.slice(0, 4).join(' ')) ? 'true\n' : unknown;
  }
}

function downloadsOf(name: string, args: string[]): string[] {
  const option = name === 'curl' ? '-o --output' : '-O --output-document';
  const line = readArguments(args, option);
  if (line.has(option)) return line.values(option).filter((path) => path !== '-');
  if (name === 'curl' && !line.has('-O --remote-name')) return [];
  return line.operands.map(fileName);
}

function printf([format = '', ...values]: string[]): string {
  if (values.length * format.length > 100_000) return hole('output');
  let output = '';
  let next = 0;
  do output += unescape(format).replace(/%[sbdq]/g, () => values[next++] ?? '');
  while (next > 0 && next < values.length);
  return output;
}

function unescape(text: string): string {
  return /\\(x[\da-f]|[0-7]{3})/i.test(text) ? hole('output') : text.replaceAll('\\n', '\n');
}
