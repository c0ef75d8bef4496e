import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../../support/scratch.ts';

export const BLOCKING = `version: 1
lists:
  blocked: { file: blocked.txt }
rules:
  - name: blocked
    when: recipients.exists(r, r in lists.blocked)
    deny: They opted out.
`;

/** A policy and its list on disk. */
export function policyFolder(text = BLOCKING) {
  const folder = scratchFolder();
  const write = (name: string, content: string | Uint8Array) => writeFileSync(join(folder, name), content);
  write('policy.yaml', text);
  write('blocked.txt', 'sam@a.example\n');
  return { folder, path: join(folder, 'policy.yaml'), write };
}
