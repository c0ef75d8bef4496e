import type { DraftField } from '../../../present/section.ts';

/** In the order of a mail's header. */
const HEADERS = ['from', 'replyto', 'to', 'cc', 'bcc', 'subject'];
const BODY = /^(html|text|body|htmlbody|bodyhtml|textbody|bodytext)$/;

type Placed = Pick<DraftField, 'path' | 'groups'>;
export type Group<Leaf> = DraftField['groups'][number] & { children: Tree<Leaf> };
export type Tree<Leaf> = (Leaf | Group<Leaf>)[];

export const isGroup = <Leaf extends Placed>(node: Leaf | Group<Leaf>): node is Group<Leaf> =>
  'children' in node;

/** Puts each field inside the objects and lists around it. */
export function treeOf<Leaf extends Placed>(fields: Leaf[]): Tree<Leaf> {
  const root: Tree<Leaf> = [];
  const contents = new Map<string, Tree<Leaf>>();
  function childrenOf(groups: Placed['groups'], depth: number): Tree<Leaf> {
    if (depth === 0) return root;
    const { path, name, list } = groups[depth - 1]!;
    let children = contents.get(path);
    if (!children) {
      contents.set(path, (children = []));
      childrenOf(groups, depth - 1).push({ path, name, list, children });
    }
    return children;
  }
  for (const field of fields) childrenOf(field.groups, field.groups.length).push(field);
  return root;
}

/** Adds the paths of the objects and lists around a field. It stops at a known one, so a field costs the same at any depth. */
export function addGroups(paths: Set<string>, { groups }: Placed): void {
  for (let at = groups.length - 1; at >= 0 && !paths.has(groups[at]!.path); at--) paths.add(groups[at]!.path);
}

export const keyOf = ({ path }: { path: string }): string => path.slice(path.lastIndexOf('/') + 1);
const lettersOf = (node: { path: string }): string => keyOf(node).toLowerCase().replace(/[-_]/g, '');

/** The parts of an object that is a mail, with its HTML body first. */
export function asMail<Node extends { path: string }>(
  nodes: Node[],
): Record<'headers' | 'bodies' | 'others', Node[]> | undefined {
  if (nodes.length < 2 || !nodes.some(isSubject)) return undefined;
  const headers = HEADERS.flatMap((name) => nodes.filter((node) => lettersOf(node) === name));
  const isHtml = (node: Node): number => Number(lettersOf(node).includes('html'));
  const bodies = nodes.filter((node) => BODY.test(lettersOf(node))).toSorted((a, b) => isHtml(b) - isHtml(a));
  if (bodies.length === 0) return undefined;
  return {
    headers,
    bodies,
    others: nodes.filter((node) => !headers.includes(node) && !bodies.includes(node)),
  };
}

export const isSubject = (node: { path: string }): boolean => lettersOf(node) === 'subject';
