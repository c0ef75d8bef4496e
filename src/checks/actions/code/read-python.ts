import { parser } from '@lezer/python';
import type { Reading } from '../reading.ts';
import { textOf, type Fields, type Value } from '../step.ts';
import { createEvaluation, moduleNamed, noFields, text, UNKNOWN } from './evaluation.ts';

type Node = ReturnType<typeof parser.parse>['topNode'];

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
const STAR_IMPORTS: Record<string, string[]> = {
  os: ['remove', 'system', 'popen'],
  subprocess: ['run', 'call'],
  requests: ['post', 'put', 'patch', 'delete', 'request'],
};

/** Reports every call in a Python program, with imports and constants resolved. */
export function readPython(program: string, reading: Reading): void {
  const source = withoutNotebookLines(dedent(program));
  const code = createEvaluation('python', reading);
  const spelling = (node: Node | undefined): string => (node ? source.slice(node.from, node.to) : '');

  function evaluate(node: Node | undefined): Value {
    if (!node) return UNKNOWN;
    const children = childrenOf(node);
    const [first, second, third] = children;
    switch (node.name) {
      case 'VariableName':
      case 'None':
        return code.get(spelling(node));
      case 'Number':
        return text(spelling(node));
      case 'String':
      case 'FormatString':
        return string(node, children);
      case 'ContinuedString':
        return children.map(evaluate).reduce((left, right) => code.add(left, right));
      case 'ParenthesizedExpression':
      case 'AwaitExpression':
        return children.map(evaluate)[1] ?? UNKNOWN;
      case 'ArrayExpression':
      case 'TupleExpression':
        return { type: 'list', items: readItems(children).args };
      case 'DictionaryExpression':
        return readItems(children).keywords;
      case 'BinaryExpression':
        return binary(evaluate(first), spelling(second), evaluate(third));
      case 'MemberExpression': {
        const owner = evaluate(first);
        if (third?.name === 'PropertyName') return code.member(owner, spelling(third));
        const subscript = children
          .slice(1)
          .flatMap((child) => (child.name === 'Subscript' ? childrenOf(child) : child));
        return code.member(owner, code.keyOf(subscript.map(evaluate)[1] ?? UNKNOWN));
      }
      case 'CallExpression': {
        const callee = evaluate(first);
        const { args, keywords } = readItems(second ? childrenOf(second) : []);
        return code.call(callee, args, keywords);
      }
      case 'ImportStatement':
        return readImport(children.map(spelling));
      case 'AssignStatement':
      case 'NamedExpression':
        return assign(children);
      case 'UpdateStatement':
        return bind(first, binary(evaluate(first), spelling(second).slice(0, -1), evaluate(third)));
      case 'Body':
      case 'FunctionDefinition':
      case 'LambdaExpression':
        code.branch(() => readInOrder(children));
        return UNKNOWN;
      case 'ParamList':
        children.forEach((child, at) =>
          child.name === 'VariableName' && children[at - 1]?.name !== 'AssignOp'
            ? bind(child, UNKNOWN)
            : evaluate(child),
        );
        return UNKNOWN;
      default:
        readInOrder(children);
        return UNKNOWN;
    }
  }

  /** Also binds the names after `as` and `for`. */
  function readInOrder(nodes: Node[]): void {
    let last = UNKNOWN;
    let inTargets = false;
    nodes.forEach((node, at) => {
      if (node.name === 'for' || node.name === 'in') inTargets = node.name === 'for';
      else if (inTargets) bind(node, UNKNOWN);
      else if (nodes[at - 1]?.name === 'as') bind(node, last);
      else if (node.name !== 'as') last = evaluate(node);
    });
  }

  /** The comma-separated items between brackets. */
  function readItems(children: Node[]): { args: Value[]; keywords: Fields } {
    const items: Node[][] = [[]];
    for (const child of children.slice(1, -1)) {
      if (child.name === ',') items.push([]);
      else items.at(-1)?.push(child);
    }
    const keywords = noFields();
    const args = items.flatMap((item): Value[] => {
      const [first, second, third] = item;
      if (item.length === 1) return [evaluate(first)];
      if (item.length === 2 && spelling(first) === '*') return code.itemsOf(evaluate(second));
      if (item.length === 2 && spelling(first) === '**') code.spread(keywords, evaluate(second));
      else if (item.length === 3 && second?.name === 'AssignOp')
        code.put(keywords, spelling(first), evaluate(third));
      else if (item.length === 3 && second?.name === ':')
        code.put(keywords, code.keyOf(evaluate(first)), evaluate(third));
      else if (first) {
        readInOrder(item);
        return [UNKNOWN];
      }
      return [];
    });
    return { args, keywords };
  }

  function assign(children: Node[]): Value {
    const end = children.findLastIndex((child) => child.name === 'AssignOp');
    const values = children.slice(end + 1).map(evaluate);
    const unpacks = children.some((child) => child.name === ',');
    const value = unpacks ? UNKNOWN : (values[0] ?? UNKNOWN);
    for (const target of children.slice(0, Math.max(end, 0))) bind(target, value);
    return value;
  }

  function bind(target: Node | undefined, value: Value): Value {
    if (!target) return value;
    const children = childrenOf(target);
    if (target.name === 'VariableName') code.set(spelling(target), value);
    else if (/^(Tuple|Array)Expression$/.test(target.name))
      for (const child of children) bind(child, UNKNOWN);
    else if (children[2]?.name === 'PropertyName')
      code.put(evaluate(children[0]), spelling(children[2]), value);
    else evaluate(target);
    return value;
  }

  function binary(left: Value, operator: string, right: Value): Value {
    if (operator === '+') return code.add(left, right);
    if (operator !== '%' || left.type !== 'text') return UNKNOWN;
    const values = code.itemsOf(right);
    let next = 0;
    return text(left.text.replace(/%(\(\w{1,40}\))?[sdr]/g, () => reading.spend(textOf(values[next++]))));
  }

  function string(node: Node, children: Node[]): Value {
    const [opening = '', prefix = '', quote = ''] = /^(\w*)("""|'''|"|')/.exec(spelling(node)) ?? [];
    const literal = (from: number, to: number): string =>
      /r/i.test(prefix) ? source.slice(from, to) : unescape(source.slice(from, to));
    let from = node.from + opening.length;
    let result = '';
    for (const field of children.filter((child) => child.name === 'FormatReplacement')) {
      result += literal(from, field.from) + textOf(childrenOf(field).map(evaluate)[1]);
      from = field.to;
    }
    return text(result + literal(from, node.to - quote.length));
  }

  function readImport(words: string[]): Value {
    const at = words.indexOf('import');
    const from = words.slice(1, at).join('');
    for (const clause of words
      .slice(at + 1)
      .join(' ')
      .replace(/[()]/g, '')
      .split(',')) {
      const [path = '', alias] = clause.split(' as ').map((part) => part.replaceAll(' ', ''));
      for (const name of path === '*' && Object.hasOwn(STAR_IMPORTS, from)
        ? (STAR_IMPORTS[from] ?? [])
        : [path]) {
        if (from || alias) code.set(alias ?? name, moduleNamed(from ? `${from}.${name}` : name));
      }
    }
    return UNKNOWN;
  }

  /** A notebook runs `!command` in a shell. */
  function withoutNotebookLines(cell: string): string {
    if (/^%%(ba)?sh\b/.test(cell)) {
      reading.follow({ tool: 'shell', text: cell.replace(/.*/, '') });
      return '';
    }
    return cell.replace(
      /^([ \t]*)(?:!|%(?=[a-z]{2}))([^=\n].*)/gm,
      (_line, indent: string, command: string) => {
        return `${indent}os.system(${JSON.stringify(command)})`;
      },
    );
  }

  const tree = parser.parse(source);
  let errorAt: number | undefined;
  tree.iterate({
    enter({ type, from }) {
      if (type.isError && !GRAMMAR_GAP.test(source.slice(Math.max(from - 20, 0), from))) errorAt ??= from;
    },
  });
  if (errorAt !== undefined) {
    reading.unreadable(`Does not parse as Python, at line ${source.slice(0, errorAt).split('\n').length}`);
  }
  evaluate(tree.topNode);
}

function childrenOf(node: Node): Node[] {
  const children: Node[] = [];
  for (let child = node.firstChild; child; child = child.nextSibling) {
    if (child.name !== 'Comment') children.push(child);
  }
  return children;
}

function dedent(program: string): string {
  const indent = /^([ \t]*)\S/m.exec(program)?.[1];
  return indent ? `\n${program}`.replaceAll(`\n${indent}`, '\n').slice(1) : program;
}

function unescape(literal: string): string {
  return literal.replace(
    /\\(?:x([\da-f]{2})|u([\da-f]{4})|([^]))/gi,
    (whole, byte?: string, unit?: string, letter?: string) =>
      letter === undefined
        ? String.fromCharCode(parseInt(byte ?? unit ?? '', 16))
        : (ESCAPES[letter] ?? whole),
  );
}
