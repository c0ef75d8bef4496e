import { parser } from '@lezer/python';

export type Node = ReturnType<typeof parser.parse>['topNode'];

interface ParsedPython {
  /** The text that the tree's positions refer to. */
  source: string;
  root: Node;
  errorLine: number | undefined;
}

const ESCAPES: Record<string, string> = {
  n: '\n',
  t: '\t',
  r: '\r',
  '\n': '',
  '\\': '\\',
  "'": "'",
  '"': '"',
};

// Valid Python that the grammar refuses: a bare `yield`, and a number such as `1.`.
const GRAMMAR_GAP = /(\byield|\d\.)\s*$/;

/** The tree covers the whole text even when there is an error in it. */
export function parsePython(snippet: string): ParsedPython {
  const indent = /^([ \t]*)\S/m.exec(snippet)?.[1];
  const source = indent ? `\n${snippet}`.replaceAll(`\n${indent}`, '\n').slice(1) : snippet;
  const parsed = parseExactly(source);
  const plainer = parsed.errorLine ? rewriteForGrammar(source) : source;
  return plainer === source ? parsed : parseExactly(plainer);
}

function parseExactly(source: string): ParsedPython {
  const tree = parser.parse(source);
  let errorAt: number | undefined;
  tree.iterate({
    enter({ type, from }) {
      if (type.isError && !GRAMMAR_GAP.test(source.slice(Math.max(from - 20, 0), from))) errorAt ??= from;
    },
  });
  const errorLine = errorAt === undefined ? undefined : source.slice(0, errorAt).split('\n').length;
  return { source, root: tree.topNode, errorLine };
}

/** Rewrites what the grammar cannot parse: a notebook's shell lines, form feeds and `with (a / b).open()`. */
function rewriteForGrammar(source: string): string {
  if (/^%%(ba)?sh\b/.test(source)) return shellCall(source.replace(/.*/, ''));
  return source
    .replaceAll('\f', '')
    .replace(/\bwith \((?!\n)/g, 'with _, (')
    .replace(
      /^([ \t]*)(?:!|%(?=[a-z]{2}))([^=\n].*)/gm,
      (_line, margin: string, command: string) => margin + shellCall(command),
    );
}

export function childrenOf(node: Node): Node[] {
  const children: Node[] = [];
  for (let child = node.firstChild; child; child = child.nextSibling) {
    if (child.name !== 'Comment') children.push(child);
  }
  return children;
}

function shellCall(script: string): string {
  return `os.system(${JSON.stringify(script)})`;
}

export function unescape(literal: string): string {
  return literal.replace(
    /\\(?:x([\da-f]{2})|u([\da-f]{4})|([^]))/gi,
    (whole, byte?: string, unit?: string, letter?: string) =>
      letter === undefined
        ? String.fromCharCode(parseInt(byte ?? unit ?? '', 16))
        : (ESCAPES[letter] ?? whole),
  );
}

const STAR_IMPORTS = new Map([
  ['os', ['remove', 'system', 'popen']],
  ['subprocess', ['run', 'call']],
  ['requests', ['post', 'put', 'patch', 'delete', 'request']],
]);

/** The names that the words of an import statement bind, each with the full name that it stands for. */
export function importedNames(words: string[]): [local: string, full: string][] {
  const at = words.indexOf('import');
  const from = words.slice(1, at).join('');
  const clauses = words
    .slice(at + 1)
    .join(' ')
    .replace(/[()]/g, '');
  return clauses.split(',').flatMap((clause) => {
    const [path = '', alias] = clause.split(' as ').map((part) => part.replaceAll(' ', ''));
    const names = path === '*' ? (STAR_IMPORTS.get(from) ?? []) : [path];
    return names.map((name): [string, string] => [alias ?? name, from ? `${from}.${name}` : name]);
  });
}
