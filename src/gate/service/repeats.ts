import { labelOf } from '../content/pointer.ts';
import type { Finding } from '../gate.ts';
import { INDEX } from '../review/indexes.ts';
import { listOf } from '../text/format.ts';
import type { Caller } from './caller.ts';
import type { Core } from './core.ts';
import type { Asked } from './plan.ts';

const REMEMBER_FOR = 24 * 3_600_000;

/**
 * Warns that this request has already been carried out with a reviewer's edits. A model that sees other values in its
 * tool's result tends to call again. Only callers that may repeat themselves pay for the lookup: those that set
 * `rememberRejection`, as every guard does.
 */
export async function repeatFinding(
  core: Core,
  { owner }: Caller,
  { hash, content, options }: Asked,
): Promise<Finding | undefined> {
  if (options.rememberRejection === undefined) return undefined;
  const [earlier] = await core.store.page(INDEX.usedWithEdits(owner, hash), { limit: 1 });
  if (earlier?.claimedAt === undefined || core.now() - earlier.claimedAt >= REMEMBER_FOR) return undefined;
  const fields = listOf(
    [...new Set(earlier.edits.map(({ path }) => labelOf(path, content).slice(0, 80)))],
    5,
  );
  const status = earlier.action?.status;
  const outcome =
    status === 'done' ? 'already ran' : `was already started${status === 'failed' ? ', and failed' : ''}`;
  return {
    code: 'action.repeat',
    severity: 'warn',
    detail:
      `This repeats a call from the last 24 hours. A reviewer edited it (${fields}), and the edited version ${outcome}. Approving runs it again, without those edits. The earlier review is ${earlier.id}.`.toWellFormed(),
  };
}
