/** Makes `current` look like `next`. Nodes that stay keep their focus, scroll position and typed text. */
export function morph(current: Node, next: Node): void {
  if (current.isEqualNode(next)) return;
  if (!(current instanceof Element && next instanceof Element)) {
    current.nodeValue = next.nodeValue;
    return;
  }
  for (const name of current.getAttributeNames()) {
    // Keeps a `<details>` open if the user opened it.
    if (!next.hasAttribute(name) && name !== 'open') current.removeAttribute(name);
  }
  for (const { name, value } of next.attributes) {
    if (current.getAttribute(name) !== value) current.setAttribute(name, value);
  }

  const unused: ChildNode[] = Array.from(current.childNodes);
  const children = Array.from(next.childNodes, (wanted) => {
    const index = unused.findIndex((node) => kindOf(node) === kindOf(wanted));
    const [kept] = index === -1 ? [] : unused.splice(index, 1);
    if (kept) morph(kept, wanted);
    return kept ?? wanted;
  });
  for (const node of unused) node.remove();
  for (const [index, child] of children.entries()) {
    const present = current.childNodes[index] ?? null;
    if (present !== child) current.insertBefore(child, present);
  }
}

function kindOf(node: Node): string {
  return node instanceof Element ? `${node.nodeName}#${node.id}` : node.nodeName;
}
