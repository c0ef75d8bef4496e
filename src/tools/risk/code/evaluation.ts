import { createVariables, type Reading, type Variables } from '../reading.ts';
import { isKnown, textOf, type CallStep, type Fields, type Value } from '../step.ts';
import { followCall, type Language } from './follow-call.ts';
import { createLocalFunctions, type LocalFunctions } from './local-functions.ts';

const MAX_NAME_LENGTH = 200;
const RETURNS_ITS_ARGUMENT = /^((util\.)?promisify|str|String|shlex\.(quote|join|split)|textwrap\.dedent)$/;

export const UNKNOWN: Value = { type: 'name', name: 'value' };
export const text = (value: string): Value => ({ type: 'text', text: value });
export const noFields = (): Fields => ({ type: 'fields', entries: new Map(), open: false });

/** `node:fs/promises` is known to the rules as `fs.promises`. */
export function moduleNamed(specifier: string): Value {
  return { type: 'name', name: specifier.replace(/^(node|npm):/, '').replaceAll('/', '.') };
}

interface Evaluation extends Omit<Variables<Value>, 'get'> {
  functions: LocalFunctions;
  /** Runs `read` on a function's body, then restores the outer values of its parameters. */
  withParameters(names: string[], read: () => void): void;
  get(name: string): Value;
  member(owner: Value, key: string | undefined): Value;
  call(callee: Value, args: Value[], keywords?: Fields): Value;
  add(left: Value, right: Value): Value;
  itemsOf(value: Value): Value[];
  /** Sets a member. An unknown key marks the object as `open`. */
  put(owner: Value, key: string | undefined, value: Value): void;
  spread(into: Fields, from: Value): void;
}

export function createEvaluation(tool: Language, source: string, reading: Reading): Evaluation {
  // A name stays a name, so that an alias is still recognised after a branch or a parameter has reused it.
  const variables = createVariables<Value>((before, after) => {
    if (before === undefined || before === after) return after;
    return before.type === 'name' && before !== UNKNOWN ? { type: 'name', name: before.name } : UNKNOWN;
  });
  const owners = new WeakMap<Value, Value>();
  const functions = createLocalFunctions(source, reading);

  function withParameters(names: string[], read: () => void): void {
    const outer = names.map((name) => variables.get(name));
    variables.branch(() => {
      read();
      names.forEach((name, at) => variables.set(name, outer[at]));
    });
  }

  function get(name: string): Value {
    const value = variables.get(name);
    if (value?.type === 'text') reading.spend(value.text);
    return value === undefined || value === UNKNOWN ? { type: 'name', name } : value;
  }

  function member(owner: Value, key: string | undefined): Value {
    const entry = owner.type === 'fields' && key !== undefined ? owner.entries.get(key) : undefined;
    if (entry) return entry;
    if (owner.type === 'name' && key === 'default') return owner;
    const path = owner.type === 'name' ? owner.name.slice(-MAX_NAME_LENGTH) : owner.type;
    const name = key === undefined ? `${path}[]` : `${path}.${key.slice(0, MAX_NAME_LENGTH)}`;
    const assigned = variables.get(name);
    if (assigned && assigned !== UNKNOWN) return assigned;
    const value: Value = { type: 'name', name, origin: owner.type === 'name' ? owner.origin : undefined };
    owners.set(value, owner);
    return value;
  }

  function call(callee: Value, args: Value[], keywords = noFields()): Value {
    if (callee.type !== 'name') return UNKNOWN;
    const owner = owners.get(callee);
    const verb = callee.name.slice(callee.name.lastIndexOf('.') + 1);
    if (owner && owner.type !== 'name') return callOnData(owner, verb, args);
    if (owner && tool === 'javascript' && (verb === 'call' || verb === 'apply'))
      return call(owner, verb === 'call' ? args.slice(1) : itemsOf(args[1]));

    const [first = UNKNOWN, second] = args;
    if (/^(require|__import__|importlib\.import_module)$/.test(callee.name) && first.type === 'text') {
      return moduleNamed(first.text);
    }
    if (callee.name.endsWith('createRequire')) return moduleNamed('require');
    if (callee.name === 'getattr') return member(first, second?.type === 'text' ? second.text : undefined);
    if (/^(url\.)?URL$/.test(callee.name)) return second ?? first;
    if (RETURNS_ITS_ARGUMENT.test(callee.name)) return first;

    const step: CallStep = { kind: 'call', name: callee.name, args, keywords, receiver: callee.origin };
    reading.report(step);
    followCall(step, tool, reading);
    functions.call(callee.name, args, keywords);
    if (/(^|\.)(map|forEach|partial|submit|to_thread|register|run_in_executor|starmap)$/.test(callee.name)) {
      callPassedFunction(args);
    }
    return { type: 'name', name: `${callee.name.slice(-MAX_NAME_LENGTH)}()`, origin: step };
  }

  /** A function passed as a callback counts as called, as in `map(os.remove, paths)`. */
  function callPassedFunction(args: Value[]): void {
    const at = args.findIndex((arg) => arg.type === 'name' && arg.name !== 'None');
    const passed = args[at];
    if (passed) call(passed, args.slice(at + 1));
  }

  function callOnData(owner: Value, verb: string, args: Value[]): Value {
    const [first] = args;
    if (/^(map|forEach)$/.test(verb)) callPassedFunction(args);
    if (owner.type === 'fields' && verb === 'update') owner.open = true;
    if (owner.type === 'list') {
      if (/^(append|push|extend)$/.test(verb)) owner.items = itemsOf(owner).concat(args.flatMap(itemsOf));
      if (verb === 'join') return joined(owner.items, first ? textOf(first) : ',');
    }
    if (owner.type !== 'text') return UNKNOWN;
    if (verb === 'join' && first?.type === 'list') return joined(first.items, owner.text);
    if (verb === 'format') {
      let next = 0;
      return text(
        owner.text.replace(/\{[^{}]*\}/g, (field) =>
          reading.spend(textOf(field === '{}' ? args[next++] : UNKNOWN)),
        ),
      );
    }
    if (verb === 'split' && (!first || textOf(first) === ' '))
      return { type: 'list', items: owner.text.trim().split(/\s+/).map(text) };
    return /^([lr]?strip|trim|encode|toString)$/.test(verb) ? owner : UNKNOWN;
  }

  function itemsOf(value: Value | undefined): Value[] {
    const items = value?.type === 'list' ? value.items : [value ?? UNKNOWN];
    reading.spend(' '.repeat(items.length));
    return items;
  }

  function joined(items: Value[], separator: string): Value {
    return text(items.map((item, at) => reading.spend((at > 0 ? separator : '') + textOf(item))).join(''));
  }

  function add(left: Value, right: Value): Value {
    if (left.type === 'list') return { type: 'list', items: itemsOf(left).concat(itemsOf(right)) };
    return left.type === 'text' || right.type === 'text' ? text(textOf(left) + textOf(right)) : UNKNOWN;
  }

  function put(owner: Value, key: string | undefined, value: Value): void {
    if (owner.type === 'name' && key !== undefined) variables.set(`${owner.name}.${key}`, value);
    if (owner.type !== 'fields') return;
    if (key === undefined) owner.open = true;
    else owner.entries.set(key, value);
  }

  function spread(into: Fields, from: Value): void {
    if (from.type !== 'fields' || from.open) into.open = true;
    if (from.type === 'fields') for (const [key, value] of from.entries) put(into, reading.spend(key), value);
  }

  return { ...variables, functions, withParameters, get, member, call, add, itemsOf, put, spread };
}

export function knownText(value: Value): string | undefined {
  return value.type === 'text' && isKnown(value.text) ? value.text : undefined;
}
