import { dereference, validate, type OutputUnit, type Schema, type SchemaDraft } from '@cfworker/json-schema';
import { ATTACHMENTS_PATH, hasAttachments } from '../attachments.ts';
import type { Json } from '../json.ts';
import { childPath, isWithin, valueAt } from '../pointer.ts';
import { messageFor } from './messages.ts';
import { withinTimeLimit } from './time-limit.ts';

export interface SchemaProblem {
  /** A JSON Pointer to the value, or to where a missing one belongs. */
  path: string;
  message: string;
}

/** One broken rule. `rule` is the subschema that holds `keyword`. */
interface Failure {
  path: string;
  keyword: string;
  rule: Record<string, unknown>;
}

export const TOO_SLOW = 'This takes too long to check against the schema. Shorten or undo the last change.';

/** The validator reports these before the errors inside them, which say more. */
const WRAPPERS =
  /^(\$ref|allOf|if|dependentSchemas|(pattern|additional|unevaluated)?properties|(prefix|additional|unevaluated)?items)$/i;

/**
 * What is wrong with content, in words for a reviewer, one problem a path. Attachments are not checked, since the
 * stored content holds digests in place of their bytes and nobody can edit them.
 */
export function schemaProblems(schema: Json | undefined, content: Json): SchemaProblem[] {
  if (schema === undefined) return [];
  const failures = withinTimeLimit(() => findFailures(schema, content));
  if (!failures) return [{ path: '', message: TOO_SLOW }];
  const byPath = new Map<string, Failure>();
  for (const failure of failures) if (!byPath.has(failure.path)) byPath.set(failure.path, failure);
  return [...byPath].map(([path, { keyword, rule }]) => ({ path, message: messageFor(keyword, rule) }));
}

function findFailures(given: Json, content: Json): Failure[] {
  // The validator writes into the schema.
  const schema = structuredClone(given) as Schema;
  const lookup = dereference(schema);
  const isSkipped = (path: string): boolean => hasAttachments(content) && isWithin(path, ATTACHMENTS_PATH);

  function ruleAt(location: string): Record<string, unknown> {
    const step = (node: unknown, key: string): unknown =>
      (key === '$ref' && lookup[(node as Schema | undefined)?.__absolute_ref__ ?? '']) ||
      valueAt(node, `/${key}`);
    return Object(pointerOf(location).split('/').slice(1, -1).reduce(step, schema)) as Failure['rule'];
  }

  /** Reads the validator's errors, which list each one's causes right after it. */
  function read(errors: OutputUnit[]): Failure[] {
    const failures: Failure[] = [];
    for (let next = 0; next < errors.length;) {
      const { keyword, keywordLocation, instanceLocation, error } = errors[next++] as OutputUnit;
      const path = pointerOf(instanceLocation);
      if (isSkipped(path) || WRAPPERS.test(keyword) || error.endsWith('dependant schema.')) continue;
      const failure = { path, keyword, rule: ruleAt(keywordLocation) };
      const first = next;
      const isCause = (one: OutputUnit | undefined): boolean =>
        one !== undefined && one.keywordLocation.startsWith(`${keywordLocation}/`);
      while (isCause(errors[next])) next++;
      const causes = errors.slice(first, next);

      const name = /(?:required property|not have|Property name) "(.*)"[^"]*$/s.exec(error)?.[1];
      if (keyword === 'anyOf' || error.endsWith('(0 matches).'))
        failures.push(...closestBranch(failure, branchesOf(keywordLocation, causes).map(read)));
      else if (name !== undefined && /^(required|depend|propertyNames)/.test(keyword))
        failures.push({ ...failure, path: childPath(path, name) });
      else failures.push(failure);
    }
    return failures;
  }

  const { errors } = validate(content, schema, draftOf(schema), lookup, false);
  // A `false` subschema's error comes with no place in the schema, so it is put inside the error before it.
  for (const [index, one] of errors.entries())
    if (one.keyword === 'false') one.keywordLocation = `${errors[index - 1]?.keywordLocation ?? '#'}/false`;
  return read(errors);
}

/** The drafts differ in whether the keywords beside a `$ref` count. */
const draftOf = ({ $schema }: Schema): SchemaDraft => (/draft-0[67]/.test(String($schema)) ? '7' : '2020-12');

const pointerOf = (location: string): string => decodeURI(location.slice(1));

function branchesOf(location: string, errors: OutputUnit[]): OutputUnit[][] {
  const branches = new Map<string | undefined, OutputUnit[]>();
  for (const error of errors) {
    const [branch] = error.keywordLocation.slice(location.length + 1).split('/');
    if (!branches.get(branch)?.push(error)) branches.set(branch, [error]);
  }
  return [...branches.values()];
}

/** When no alternative fits, the failures of the one that was most likely meant. */
function closestBranch(union: Failure, branches: Failure[][]): Failure[] {
  const isWrongType = ({ path, keyword }: Failure): boolean => path === union.path && keyword === 'type';
  const isChoice = ({ keyword }: Failure): boolean => keyword === 'const' || keyword === 'enum';
  const ofRightType = branches.filter((failures) => !failures.some(isWrongType));
  if (ofRightType.length === 0) {
    const type = branches.flat().flatMap((one) => (isWrongType(one) ? one.rule['type'] : []));
    return [type.length > 0 ? { path: union.path, keyword: 'type', rule: { type } } : union];
  }

  // Each alternative wants another value at one place: the value itself, or the tag of a tagged union.
  for (const { path } of ofRightType[0]?.filter(isChoice) ?? []) {
    const wanted = ofRightType.map((failures) => failures.find((one) => isChoice(one) && one.path === path));
    if (wanted.length === 1 || wanted.includes(undefined)) continue;
    const values = wanted.flatMap((one) =>
      one?.keyword === 'enum' ? one.rule['enum'] : [one?.rule['const']],
    );
    return [{ path, keyword: 'enum', rule: { enum: [...new Set(values)] } }];
  }
  const distance = (failures: Failure[]): number =>
    failures.length + 1000 * failures.filter(({ keyword }) => keyword === 'const').length;
  return ofRightType.reduce((best, one) => (distance(one) < distance(best) ? one : best));
}
