// The only file that knows unbash, whose tree changes between major versions.
import {
  forEachChild,
  parse,
  type Assignment,
  type Command,
  type Redirection,
  type SyntaxNode,
  type Word,
  type WordPart,
} from 'unbash';
import { createVariables, type Reading } from '../reading.ts';
import { excerpt, hole, isKnown } from '../step.ts';
import { isAmong } from './arguments.ts';
import { noteFile, outputOf, writtenTo } from './output-of.ts';

const ASSIGNS_ITS_ARGUMENTS = 'read unset mapfile readarray getopts';
const PARAMETERS = '@ * 1 2 3 4 5 6 7 8 9'.split(' ');
// Stands between the elements of an array, which may hold spaces.
const SEPARATOR = '\x1f';

/** Reports every command and redirect in a script, on every branch, with the variables that it sets filled in. */
export function readShell(text: string, reading: Reading, scriptInput?: string): void {
  const variables = createVariables<string>((before, after) => (before === after ? after : undefined));

  const functions = new Map<string, SyntaxNode>();
  const uncalled = new Set<SyntaxNode>();

  /** Returns what the node prints. */
  function visit(node: SyntaxNode, input?: string): string {
    switch (node.type) {
      case 'Script':
        if (node.errors?.[0])
          reading.unreadable(`Does not parse as shell: ${excerpt(node.errors[0].message)}`);
        return visitChildren(node, input);
      case 'Command':
        return visitCommand(node, input);
      case 'Pipeline':
        return node.commands.reduce<string | undefined>((piped, next) => visit(next, piped), input) ?? '';
      case 'Redirected':
        return redirect(node.redirects, undefined, input, (redirected) => visit(node.command, redirected));
      case 'AndOr':
        return node.operators.includes('||') || startsWithTest(node.commands[0])
          ? visitBranch(node, input)
          : visitChildren(node, input);
      case 'For':
      case 'Select':
        variables.set(node.name.value, undefined);
        return visitChildren(node, input);
      case 'Function':
        return define(node.name.value, node.body);
      case 'CompoundList':
        return visitBranch(node, input);
      case 'Word':
        expand(node);
        return '';
      default:
        return visitChildren(node, input);
    }
  }

  function visitChildren(node: SyntaxNode, input?: string): string {
    let output = '';
    forEachChild(node, (child) => void (output += visit(child, input)));
    return output;
  }

  function visitBranch(node: SyntaxNode, input?: string): string {
    let output = '';
    variables.branch(() => (output = visitChildren(node, input)));
    return output;
  }

  /** A function's body is read at each call, with the arguments and variables of that moment. */
  function define(name: string, body: SyntaxNode): string {
    if (text.slice(body.pos, body.end).replaceAll(' ', '').includes(`${name}|${name}&`)) {
      reading.unreadable('Starts copies of itself without end');
    }
    functions.set(name, body);
    uncalled.add(body);
    return '';
  }

  function callFunction([name = '', ...args]: string[], input: string | undefined): void {
    const body = functions.get(name);
    if (!body) return;
    reading.spend(text.slice(body.pos, body.end));
    uncalled.delete(body);
    // Removed while it is read, so that recursion ends.
    functions.delete(name);
    const outer = PARAMETERS.map((parameter) => variables.get(parameter));
    const all = args.join(SEPARATOR);
    setParameters([all, all, ...args]);
    visit(body, input);
    setParameters(outer);
    functions.set(name, body);
  }

  function setParameters(values: (string | undefined)[]): void {
    PARAMETERS.forEach((parameter, at) => variables.set(parameter, values[at]));
  }

  function visitCommand(node: Command, input?: string): string {
    const settings = node.prefix.flatMap((item) =>
      item.type === 'Assignment' ? [assign(item, !node.name)] : [],
    );
    const words = (node.name ? [node.name, ...node.args] : []).flatMap((word) =>
      word.type === 'Assignment' ? [assign(word, true)] : split(word),
    );
    if (isAmong(words[0], ASSIGNS_ITS_ARGUMENTS)) for (const name of words) variables.set(name, undefined);
    if (isAmong(words[0], 'shift set')) setParameters([]);
    return redirect(node.redirects, words, input, (redirected) => {
      if (words.length === 0) return settings.length > 0 ? '' : hole('output');
      reading.run(words, redirected);
      callFunction(words, redirected);
      return reading.spend(outputOf(words, redirected, reading.files));
    });
  }

  function assign(node: Assignment, lasting: boolean): string {
    if (node.index) expand(node.index);
    const value =
      node.value.type === 'Word' ? expand(node.value) : node.value.elements.flatMap(split).join(SEPARATOR);
    if (lasting) variables.set(node.name, node.index ? undefined : joined(node, value));
    return `${node.name}=${value}`;
  }

  function joined({ append, name, value: { type } }: Assignment, value: string): string {
    return append ? valueOf(name) + (type === 'Word' ? '' : SEPARATOR) + value : value;
  }

  function redirect(
    redirects: readonly Redirection[],
    words: string[] | undefined,
    piped: string | undefined,
    run: (input: string | undefined) => string,
  ): string {
    let input = piped;
    const written: { path: string; append: boolean }[] = [];
    for (const item of redirects) {
      if (item.type === 'HereDoc') {
        input = item.body.parts
          ? item.body.parts.map(expandPart).join('').replaceAll(SEPARATOR, ' ')
          : item.body.text;
        if (item.operator === '<<-') input = input.replace(/^\t+/gm, '');
        continue;
      }
      const path = item.target ? expand(item.target) : '';
      if (item.type === 'HereString') input = path;
      else if (item.operator === '<') input = writtenTo(reading.files, path);
      else if (item.operator !== '<&') {
        const isOutput = !item.descriptor || ('value' in item.descriptor && item.descriptor.value === 1);
        const replaces = isOutput && isAmong(item.operator, '> >|');
        reading.report({ kind: 'redirect', path, empties: replaces && !!words && leavesEmpty(words, path) });
        if (isOutput) written.push({ path, append: item.operator.endsWith('>>') });
      }
    }
    const output = run(input);
    for (const { path, append } of written) noteFile(reading.files, path, output, append);
    return output;
  }

  /** An unquoted variable or substitution becomes several words, and so does a list in braces. */
  function split(word: Word): string[] {
    const value = spell(word);
    const [only, ...more] = word.parts ?? [];
    if (only?.type === 'BraceExpansion' && more.length === 0) return value.slice(1, -1).split(',');
    if (only?.type.endsWith('Expansion') && more.length === 0) return value.match(/[^\s\x1f]+/g) ?? [];
    return word.text.includes('@') ? value.split(SEPARATOR) : [value.replaceAll(SEPARATOR, ' ')];
  }

  function expand(word: Word): string {
    return spell(word).replaceAll(SEPARATOR, ' ');
  }

  function spell(word: Word): string {
    return word.parts ? word.parts.map(expandPart).join('') : word.value;
  }

  function expandPart(part: WordPart): string {
    switch (part.type) {
      case 'Literal':
      case 'SingleQuoted':
      case 'AnsiCQuoted':
        return part.value;
      case 'DoubleQuoted':
      case 'LocaleString':
        return part.parts.map(expandPart).join('');
      case 'SimpleExpansion':
        return valueOf(part.text.slice(1));
      case 'ParameterExpansion': {
        visitChildren(part);
        const plain = !part.operation && !part.prefix && (!part.index || isAmong(part.index.text, '@ *'));
        return plain ? valueOf(part.parameter) : hole(part.parameter);
      }
      case 'CommandExpansion':
        return visitBranch(part).trimEnd();
      case 'ProcessSubstitution': {
        const path = `/dev/fd/${reading.files.size + 63}`;
        const output = visitBranch(part, part.operator === '>' ? hole('output') : undefined);
        reading.files.set(path, output);
        return path;
      }
      default:
        visitChildren(part);
        return part.type === 'ArithmeticExpansion' ? hole('number') : part.text;
    }
  }

  function valueOf(name: string): string {
    const value = variables.get(name);
    // For an unknown value, the variable's name tells a reviewer more than its placeholder.
    return value === undefined || (!isKnown(value) && /^.\w*$/.test(value))
      ? hole(name)
      : reading.spend(value);
  }

  visit(parse(text), scriptInput);
  for (const body of uncalled) visit(body);
}

/** `: > a.txt` writes nothing, and `sort a.txt > a.txt` empties the file before it reads it. */
function leavesEmpty(words: string[], path: string): boolean {
  const [name, ...args] = words;
  if (path.startsWith('/dev/') || isAmong(name, 'echo printf')) return false;
  if (name === 'cat' && args.join() === '/dev/null') return true;
  return name === undefined || isAmong(name, ': true') || (path.includes('.') && args.includes(path));
}

function startsWithTest(node: SyntaxNode | undefined): boolean {
  return node?.type === 'TestCommand' || (node?.type === 'Command' && isAmong(node.name?.value, '[ test'));
}
