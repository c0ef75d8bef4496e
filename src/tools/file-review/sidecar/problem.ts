import { clip } from '../../../gate/text/format.ts';

/** Something to tell the person who typed a sidecar. */
export interface SidecarProblem {
  line?: number;
  message: string;
}

export function excerpt(text: string): string {
  const line = text.trim().replace(/\s+/g, ' ');
  return `"${clip(line, 70)}"`;
}
