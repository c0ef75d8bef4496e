import { readFile } from 'node:fs/promises';
import { dirname, isAbsolute, join } from 'node:path';
import {
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  parseDocument as parseYaml,
  visit,
  type Document,
  type YAMLError,
} from 'yaml';
import { InvalidConfigError, messageOf } from '../../gate/errors.ts';
import { compilePolicy, describeProblem, parseDocument, PolicyProblems } from '../../gate/policy/compile.ts';
import type { ParsedDocument, Problem } from '../../gate/policy/document.ts';
import { createList, isMistyped, type List } from '../../gate/policy/list.ts';
import type { Policy } from '../../gate/policy/policy.ts';
import { decodeText } from '../../gate/text/encoding.ts';
import { readListFile } from './list-file.ts';

const MAX_PROBLEMS = 20;

export interface PolicyFile {
  policy: Policy;
  document: ParsedDocument;
  /** What is odd in a list, but does not stop it from being used. */
  warnings: string[];
  /** `policy.yaml:12`, for a place in the document. */
  placeOf(path: PropertyKey[]): string;
}

/** Told of each file just before it is read, also when the policy then turns out broken. */
type BeforeRead = (path: string) => Promise<void>;

async function readText(path: string, beforeRead?: BeforeRead): Promise<string> {
  await beforeRead?.(path);
  const bytes = await readFile(path).catch(({ code }: NodeJS.ErrnoException) => {
    throw new InvalidConfigError(
      code === 'ENOENT' ? `There is no file ${path}.` : `${path} cannot be read (${code}).`,
    );
  });
  try {
    return decodeText(bytes, path);
  } catch (error) {
    throw new InvalidConfigError(messageOf(error));
  }
}

/** Where the deepest part of the path that the document has begins. */
function offsetOf(yaml: Document, path: PropertyKey[]): number {
  let node: unknown = yaml.contents;
  let offset = yaml.contents?.range?.[0] ?? 0;
  for (const step of path) {
    const pair = isMap(node)
      ? node.items.find(({ key }) => isScalar(key) && String(key.value) === step)
      : undefined;
    node = isSeq(node) ? node.items[Number(step)] : pair?.value;
    const start = pair?.key ?? node;
    if (isNode(start)) offset = start.range?.[0] ?? offset;
  }
  return offset;
}

function describeYamlError({ code, message }: YAMLError): string {
  if (code === 'MULTIPLE_DOCS') return 'A second document starts here. Remove the line ---.';
  const needsQuotes = /SCALAR_START|TAG_RESOLVE|BAD_ALIAS|BLOCK_AS_IMPLICIT_KEY|UNEXPECTED_TOKEN/.test(code);
  return `${message}.${needsQuotes ? ' Put quotes round a value that starts with @, *, ! or a quote, or holds ": ".' : ''}`;
}

/** What YAML reads without complaint, and differently from how it was meant. */
function findMisreadings(yaml: Document, text: string): { offset: number; message: string }[] {
  const found: { offset: number; message: string }[] = [];
  visit(yaml, {
    Alias(_key, alias) {
      if (!alias.resolve(yaml))
        found.push({ offset: alias.range?.[0] ?? 0, message: `Put quotes round *${alias.source}.` });
    },
    Scalar(_key, { type, tag, value, range, anchor = '' }) {
      const [offset = 0, end = 0] = range ?? [];
      if (tag === '!' || anchor.startsWith('&'))
        found.push({ offset, message: 'YAML drops a leading ! or &&. Put quotes round the whole value.' });
      else if (type === 'PLAIN' && value !== null && /^[ \t]+#[^\s#]/.test(text.slice(end, end + 80)))
        found.push({
          offset,
          message:
            'YAML takes the rest of the line, from #, for a comment. Put quotes round the value, or a space after the #.',
        });
      else if (type === 'PLAIN' && typeof value === 'string' && /^[‘’“”„]/.test(value))
        found.push({ offset, message: "YAML does not know curly quotes. Use straight ones: '." });
    },
  });
  return found;
}

/** A list's entry is text, even if it looks like a number: `007` and `+15550100` keep their spelling. */
function keepListsAsText(yaml: Document): void {
  const lists = yaml.get('lists', true);
  for (const { value: list } of isMap(lists) ? lists.items : []) {
    for (const item of isSeq(list) ? list.items : [])
      if (isScalar(item) && item.value !== null) item.value = item.source;
  }
}

/**
 * Reads a policy with its lists.
 * @throws {InvalidConfigError} With a line for each problem, which starts with the file's name and line.
 */
export async function readPolicyFile(path: string, beforeRead?: BeforeRead): Promise<PolicyFile> {
  const text = (await readText(path, beforeRead)).replace(/\r\n?/g, '\n');
  const lineCounter = new LineCounter();
  const yaml = parseYaml(text, { lineCounter, prettyErrors: false, merge: true });
  const placeAt = (offset: number): string => `${path}:${lineCounter.linePos(offset).line}`;
  const placeOf = (place: PropertyKey[]): string => placeAt(offsetOf(yaml, place));
  const refusal = (lines: string[]): Error => new InvalidConfigError(lines.slice(0, MAX_PROBLEMS).join('\n'));

  // One slip in YAML causes many further errors, so only the first is told.
  const [slip] = [...yaml.errors, ...yaml.warnings].toSorted((a, b) => a.pos[0] - b.pos[0]);
  const hardSpace = text.search(/^[ -]*(?:\w+:)?\u00a0/m);
  if (hardSpace >= 0)
    throw refusal([`${placeAt(hardSpace)}: This line has a non-breaking space. Type an ordinary one.`]);
  if (slip) throw refusal([`${placeAt(slip.pos[0])}: ${describeYamlError(slip)}`]);
  const misread = findMisreadings(yaml, text);
  if (misread.length > 0)
    throw refusal(misread.map(({ offset, message }) => `${placeAt(offset)}: ${message}`));
  keepListsAsText(yaml);

  try {
    const document = parseDocument(yaml.toJS() ?? {});
    // A file that was cut off above its rules would let everything through.
    if (!document.rules)
      throw new PolicyProblems([
        { path: ['rules'], message: 'is missing. If that is meant, write rules: [].' },
      ]);
    const { lists, warnings } = await readLists(document, dirname(path), placeOf, beforeRead);
    return { policy: compilePolicy(document, lists), document, warnings, placeOf };
  } catch (error) {
    if (!(error instanceof PolicyProblems)) throw refusal([`${path}: ${messageOf(error)}`]);
    throw refusal(error.problems.map((problem) => `${placeOf(problem.path)}: ${describeProblem(problem)}`));
  }
}

async function readLists(
  document: ParsedDocument,
  folder: string,
  placeOf: PolicyFile['placeOf'],
  beforeRead: BeforeRead | undefined,
): Promise<{ lists: Map<string, List>; warnings: string[] }> {
  const lists = new Map<string, List>();
  const warnings: string[] = [];
  const problems: Problem[] = [];
  for (const [name, source] of Object.entries(document.lists ?? {})) {
    if (Array.isArray(source)) {
      for (const [at, entry] of source.entries())
        if (isMistyped(entry)) warnings.push(`${placeOf(['lists', name, at])}: The address cannot be read.`);
      continue;
    }
    const path = isAbsolute(source.file) ? source.file : join(folder, source.file);
    try {
      const { entries, warning } = readListFile(await readText(path, beforeRead), path, source.column);
      lists.set(name, createList(entries));
      if (warning) warnings.push(warning);
    } catch (error) {
      problems.push({ path: ['lists', name], message: messageOf(error) });
    }
  }
  if (problems.length > 0) throw new PolicyProblems(problems);
  return { lists, warnings };
}
