import { tsPlugin } from '@sveltejs/acorn-typescript';
import {
  Parser,
  type AnyNode,
  type Function as FunctionNode,
  type ObjectExpression,
  type Options,
  type Program,
  type TemplateLiteral,
} from 'acorn';
import { messageOf } from '../../../gate/errors.ts';
import type { Reading } from '../reading.ts';
import { excerpt, textOf, type Value } from '../step.ts';
import { createEvaluation, knownText, moduleNamed, noFields, text, UNKNOWN } from './evaluation.ts';

export function readJavaScript(source: string, reading: Reading): void {
  const code = createEvaluation('javascript', source, reading);

  function evaluate(node: AnyNode | null | undefined): Value {
    if (!node) return UNKNOWN;
    // TypeScript's `x as T` and `x!` are x.
    if (node.type.startsWith('TS') && 'expression' in node) return evaluate(node.expression as AnyNode);
    switch (node.type) {
      case 'Identifier':
        return code.get(node.name);
      case 'ThisExpression':
        return code.get('this');
      case 'Literal':
        return node.regex ? UNKNOWN : text(String(node.value));
      case 'TemplateLiteral':
        return template(node);
      case 'TaggedTemplateExpression':
        // A bare `$` is a shell when it tags a template, and jQuery when it is called.
        return code.call(
          node.tag.type === 'Identifier' && node.tag.name === '$' ? moduleNamed('zx.$') : evaluate(node.tag),
          [template(node.quasi)],
        );
      case 'ArrayExpression':
        return list(node.elements);
      case 'ObjectExpression':
        return fields(node);
      case 'BinaryExpression': {
        const sum = code.add(evaluate(node.left), evaluate(node.right));
        return node.operator === '+' ? sum : UNKNOWN;
      }
      case 'MemberExpression':
        return code.member(evaluate(node.object), keyOf(node.property, node.computed));
      case 'CallExpression':
      case 'NewExpression':
        return code.call(evaluate(node.callee), node.arguments.map(evaluate));
      case 'AwaitExpression':
        return evaluate(node.argument);
      case 'ChainExpression':
        return evaluate(node.expression);
      case 'SequenceExpression':
        return node.expressions.map(evaluate).at(-1) ?? UNKNOWN;
      case 'ImportExpression':
        return code.call(moduleNamed('require'), [evaluate(node.source)]);
      case 'ImportDeclaration':
        for (const specifier of node.specifiers) {
          const key = specifier.type === 'ImportSpecifier' ? keyOf(specifier.imported, false) : 'default';
          bind(specifier.local, code.member(moduleNamed(String(node.source.value)), key));
        }
        return UNKNOWN;
      case 'VariableDeclarator':
        if (node.id.type !== 'Identifier' || node.init?.type !== 'ArrowFunctionExpression') {
          return bind(node.id, evaluate(node.init));
        }
        define(node.id.name, node.init);
        return UNKNOWN;
      case 'AssignmentExpression': {
        const value = evaluate(node.right);
        if (node.operator === '+=') return bind(node.left, code.add(evaluate(node.left), value));
        return bind(node.left, node.operator === '=' ? value : UNKNOWN);
      }
      case 'FunctionDeclaration':
      case 'FunctionExpression':
      case 'ArrowFunctionExpression':
        if (node.type === 'FunctionDeclaration' && node.id) define(node.id.name, node);
        else readFunction(node);
        return { type: 'name', name: 'function', isFunction: true };

      case 'IfStatement':
      case 'BlockStatement':
      case 'SwitchCase':
      case 'ConditionalExpression':
      case 'LogicalExpression':
        code.branch(() => childrenOf(node).forEach(evaluate));
        return UNKNOWN;
      default:
        childrenOf(node).forEach(evaluate);
        return UNKNOWN;
    }
  }

  function define(name: string, node: FunctionNode): void {
    code.set(name, { type: 'name', name, isFunction: true });
    code.functions.define({ name, from: node.start, to: node.end, read: (args) => readFunction(node, args) });
  }

  function readFunction({ params, body }: FunctionNode, args: Value[] = []): void {
    const names = params.flatMap((parameter) => (parameter.type === 'Identifier' ? [parameter.name] : []));
    code.withParameters(names, () => {
      params.forEach((parameter, at) => bind(parameter, args[at] ?? UNKNOWN));
      evaluate(body);
    });
  }

  function template({ quasis, expressions }: TemplateLiteral): Value {
    const holes = expressions.map((expression) => textOf(evaluate(expression)));
    return text(quasis.map(({ value }, at) => (value.cooked ?? value.raw) + (holes[at] ?? '')).join(''));
  }

  function list(elements: (AnyNode | null)[]): Value {
    const items = elements.flatMap((element) => {
      if (element?.type !== 'SpreadElement') return [evaluate(element)];
      return code.itemsOf(evaluate(element.argument));
    });
    return { type: 'list', items };
  }

  function fields({ properties }: ObjectExpression): Value {
    const result = noFields();
    for (const property of properties) {
      if (property.type === 'SpreadElement') code.spread(result, evaluate(property.argument));
      else code.put(result, keyOf(property.key, property.computed), evaluate(property.value));
    }
    return result;
  }

  function keyOf(node: AnyNode, computed: boolean): string | undefined {
    if (!computed && 'name' in node) return String(node.name);
    return knownText(evaluate(node));
  }

  function bind(target: AnyNode | null, value: Value): Value {
    if (target?.type === 'Identifier') code.set(target.name, value);
    else if (target?.type === 'ObjectPattern') {
      for (const property of target.properties) {
        if (property.type === 'RestElement') bind(property.argument, value);
        else bind(property.value, code.member(value, keyOf(property.key, property.computed)));
      }
    } else if (target?.type === 'ArrayPattern') for (const element of target.elements) bind(element, UNKNOWN);
    else if (target?.type === 'RestElement') bind(target.argument, UNKNOWN);
    else if (target?.type === 'AssignmentPattern') {
      evaluate(target.right);
      bind(target.left, value);
    } else if (target?.type === 'MemberExpression') {
      code.put(evaluate(target.object), keyOf(target.property, target.computed), value);
    }
    return value;
  }

  // Imports are hoisted, so they are read first.
  const statements = parseProgram(source, reading)?.body ?? [];
  const isImport = (node: AnyNode): boolean => node.type === 'ImportDeclaration';
  [...statements.filter(isImport), ...statements.filter((node) => !isImport(node))].forEach(evaluate);
  code.functions.readUncalled();
}

function parseProgram(source: string, reading: Reading): Program | undefined {
  const options: Options = {
    ecmaVersion: 'latest',
    sourceType: /^[ \t]*(import|export)\b|\bimport\.meta\b/m.test(source) ? 'module' : 'script',
    allowImportExportEverywhere: true,
    allowAwaitOutsideFunction: true,
    allowReturnOutsideFunction: true,
  };
  try {
    return Parser.parse(source, options);
  } catch (error) {
    try {
      return parseTypeScript(source, options);
    } catch {
      reading.unreadable(`Does not parse as JavaScript: ${excerpt(messageOf(error))}`);
      return undefined;
    }
  }
}

/** The plugin can backtrack for exponential time, so the number of tokens is capped. */
function parseTypeScript(source: string, options: Options): Program {
  let tokens = source.length + 1000;
  const TypeScript = Parser.extend(tsPlugin());
  const prototype = TypeScript.prototype as Parser & { finishToken: (...args: unknown[]) => void };
  const { finishToken } = prototype;
  prototype.finishToken = function (...args) {
    if (--tokens < 0) throw new RangeError('Too much backtracking.');
    finishToken.apply(this, args);
  };
  return TypeScript.parse(source, { ...options, locations: true });
}

function childrenOf(node: AnyNode): AnyNode[] {
  return Object.values(node)
    .flat()
    .filter((child): child is AnyNode => typeof (child as Partial<AnyNode> | null)?.type === 'string');
}
