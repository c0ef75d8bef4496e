import type { Reading } from '../reading.ts';
import { textOf, type Fields, type Value } from '../step.ts';
import { createEvaluation, knownText, moduleNamed, noFields, text, UNKNOWN } from './evaluation.ts';
import { childrenOf, importedNames, parsePython, unescape, type Node } from './parse-python.ts';

const MAX_UNROLLED_ITEMS = 10;
const MAX_UNROLLED_LENGTH = 600;

export function readPython(program: string, reading: Reading): void {
  const { source, root, errorLine } = parsePython(program);
  const code = createEvaluation('python', source, reading);
  const sourceOf = (node: Node | undefined): string => (node ? source.slice(node.from, node.to) : '');

  function evaluate(node: Node | undefined): Value {
    if (!node) return UNKNOWN;
    const children = childrenOf(node);
    const [first, second, third] = children;
    switch (node.name) {
      case 'VariableName':
      case 'None':
        return code.get(sourceOf(node));
      case 'Number':
        return text(sourceOf(node));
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
        return binary(evaluate(first), sourceOf(second), evaluate(third));
      case 'MemberExpression': {
        const owner = evaluate(first);
        if (third?.name === 'PropertyName') return code.member(owner, sourceOf(third));
        const subscript = children
          .slice(1)
          .flatMap((child) => (child.name === 'Subscript' ? childrenOf(child) : child));
        return code.member(owner, knownText(subscript.map(evaluate)[1] ?? UNKNOWN));
      }
      case 'CallExpression': {
        const callee = evaluate(first);
        const { args, keywords } = readItems(second ? childrenOf(second) : []);
        return code.call(callee, args, keywords);
      }
      case 'ImportStatement':
        for (const [local, full] of importedNames(children.map(sourceOf))) code.set(local, moduleNamed(full));
        return UNKNOWN;
      case 'AssignStatement':
      case 'NamedExpression':
        return assign(children);
      case 'UpdateStatement':
        return bind(first, binary(evaluate(first), sourceOf(second).slice(0, -1), evaluate(third)));
      case 'Body':
        code.branch(() => readInOrder(children));
        return UNKNOWN;
      case 'ForStatement':
        return readLoop(children);
      case 'FunctionDefinition':
      case 'LambdaExpression':
        return readFunction(node, children);
      default:
        readInOrder(children);
        return UNKNOWN;
    }
  }

  function readFunction(node: Node, children: Node[]): Value {
    const at = children.findIndex((child) => child.name === 'ParamList');
    const parts = children[at] ? childrenOf(children[at]) : [];
    const names = parts
      .filter((part, index) => part.name === 'VariableName' && parts[index - 1]?.name !== 'AssignOp')
      .map(sourceOf);
    const starred = parts.some((part) => sourceOf(part).startsWith('*'));
    const read = (args: Value[] = [], keywords = noFields()): void =>
      code.withParameters(names, () => {
        parts.forEach(evaluate);
        names.forEach((name, index) =>
          code.set(name, keywords.entries.get(name) ?? (starred && index > 0 ? undefined : args[index])),
        );
        readInOrder(children.slice(at + 1));
      });
    const plain = node.name === 'FunctionDefinition' && node.parent?.name === 'Script';
    if (plain && !sourceOf(children[at]).startsWith('(*'))
      code.functions.define({ name: sourceOf(children[at - 1]), from: node.from, to: node.to, read });
    else read();
    return UNKNOWN;
  }

  /** A loop over a few listed values, such as commands, is read once for each. */
  function readLoop(children: Node[]): Value {
    const [, target, keyword, list, body] = children;
    if (children.length !== 5 || keyword?.name !== 'in' || sourceOf(body).length > MAX_UNROLLED_LENGTH) {
      readInOrder(children);
      return UNKNOWN;
    }
    const items = code.itemsOf(evaluate(list));
    const unrolled = items.length <= MAX_UNROLLED_ITEMS && items.some((item) => item.type !== 'name');
    for (const item of unrolled ? items : [UNKNOWN]) {
      reading.spend(sourceOf(body));
      bind(target, item);
      evaluate(body);
    }
    return UNKNOWN;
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
      if (item.length === 2 && sourceOf(first) === '*') return code.itemsOf(evaluate(second));
      if (item.length === 2 && sourceOf(first) === '**') code.spread(keywords, evaluate(second));
      else if (item.length === 3 && second?.name === 'AssignOp')
        code.put(keywords, sourceOf(first), evaluate(third));
      else if (item.length === 3 && second?.name === ':')
        code.put(keywords, knownText(evaluate(first)), evaluate(third));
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
    if (target.name === 'VariableName') code.set(sourceOf(target), value);
    else if (/^(Tuple|Array)Expression$/.test(target.name))
      for (const child of children) bind(child, UNKNOWN);
    else if (children[2]?.name === 'PropertyName')
      code.put(evaluate(children[0]), sourceOf(children[2]), value);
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
    const [opening = '', prefix = '', quote = ''] = /^(\w*)("""|'''|"|')/.exec(sourceOf(node)) ?? [];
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

  if (errorLine) reading.unreadable(`Does not parse as Python, at line ${errorLine}`);
  evaluate(root);
  code.functions.readUncalled();
}
