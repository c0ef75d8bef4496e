import { clip } from '../../../gate/text/format.ts';

export interface SidecarProblem {
  line?: number;
  message: string;
}

export function excerpt(text: string): string {
  const line = text.trim().replace(/\s+/g, ' ');
  return `"${clip(line, 70)}"`;
}
