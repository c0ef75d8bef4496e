import type { Workspace } from '../workspace.ts';

/** State that is made at its first use, and lasts as long as the gate. */
export function perWorkspace<T>(make: (workspace: Workspace) => T): (workspace: Workspace) => T {
  const made = new WeakMap<Workspace, T>();
  return (workspace) => {
    if (!made.has(workspace)) made.set(workspace, make(workspace));
    return made.get(workspace) as T;
  };
}
