import { clip } from '../../../gate/text/format.ts';

export interface SidecarProblem {
  line?: number;
  message: string;
}

export interface Complaints {
  /** Any of these stops the sidecar from approving, resolving or editing. */
  problems: SidecarProblem[];
  /** What was read in a way that its writer may not expect. */
  warnings: SidecarProblem[];
}

export function excerpt(text: string): string {
  const line = text.trim().replace(/\s+/g, ' ');
  return `"${clip(line, 70)}"`;
}
