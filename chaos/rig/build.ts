import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const SUBMISSION = 'src/gate/review/decide-submission.js';
const APPROVALS = 'src/gate/review/approvals.js';
const HAND_OVER = 'src/channels/email/outbound/hand-over.js';

/** Mistakes to plant in a copy of the build: the file, the code that is there, and what takes its place. */
export const BUGS = {
  'guests-approve': ['src/gate/review/eligibility.js', "person.standing === 'guest'", 'false'],
  'quorum-of-one': [APPROVALS, '>= currentStage(state).quorum', '>= 1'],
  'stale-text-counts': [SUBMISSION, 'seen.hash !== state.hash', 'false'],
  'edits-dropped': [
    'src/gate/review/summary.js',
    'content: currentContent(state)',
    'content: request.content',
  ],
  'conflict-ignored': ['src/gate/service/commit.js', "result === 'written'", 'true'],
  'replies-not-caught-up': ['src/gate/delivery/send.js', 'channel.catchUp !== undefined', 'false'],
  'refusals-not-heard': ['src/gate/service/submit.js', "verdict === 'approve'", 'false'],
  'remarks-hold-nothing': [APPROVALS, 'unconfirmed.length > 0', 'false'],
  'rate-limit-is-outage': [
    'src/gate/delivery/unread-replies.js',
    'permanent && retryAfter === undefined',
    'true',
  ],
  'withdrawal-after-the-end': ['src/gate/review/decide.js', /(?<=case 'withdraw':\s+if \()!pending/, 'false'],
  'second-claim': ['src/gate/review/decide.js', 'state.claimedAt !== undefined', 'false'],
  'key-ignored': ['src/gate/service/open.js', 'options.key === undefined', 'true'],
  'update-not-retried': ['src/gate/delivery/follow-up.js', '!fault?.permanent', 'false'],
  'chain-not-linked': ['src/gate/review/audit.js', 'prev: state.audit.head', "prev: ''"],
  'replicas-not-awaited': ['queue/redis/store.js', 'connection.waitReplicas > 0', 'false'],
  'lost-reply-resent': [HAND_OVER, 'isWhole &&', 'false &&'],
  'draft-sent': ['src/gate/sending/send-approved.js', 'currentContent(state)', 'state.request.content'],
  'deferral-counts-as-sent': [HAND_OVER, "typeof fate === 'string'", '!isFinal(fate)'],
} satisfies Record<string, [string, string | RegExp, string]>;

export type Bug = keyof typeof BUGS;

export function withBug(bug: Bug): { file: string; code: string } {
  const [file, was, now] = BUGS[bug];
  const sound = readFileSync(join(ROOT, 'dist', file), 'utf8');
  const code = sound.replace(was, now);
  if (code === sound) throw new Error(`${bug} cannot be planted: dist/${file} no longer holds ${was}.`);
  return { file, code };
}

/** Gates run from a copy, so that neither a rebuild nor a planted bug crosses over. Gives the command's path. */
export function copyBuild(folder: string, bug: Bug | undefined): string {
  const filter = (path: string): boolean => !path.endsWith('.d.ts');
  for (const name of ['dist', 'package.json'])
    cpSync(join(ROOT, name), join(folder, name), { recursive: true, filter });
  symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'), 'junction');
  if (bug) {
    const { file, code } = withBug(bug);
    writeFileSync(join(folder, 'dist', file), code);
  }
  return join(folder, 'dist/src/cli/main.js');
}
