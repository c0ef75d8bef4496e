import type { Ticks } from '../../gate/campaign/flow.ts';
import { MAX_LISTED } from '../../gate/campaign/approve-shown.ts';
import { isReviewId } from '../../gate/review/id.ts';

export const idsIn = (posted: URLSearchParams, name: string): string[] =>
  posted.getAll(name).slice(0, MAX_LISTED).filter(isReviewId);

/** What is ticked in a list or a fix offer. A browser sends only ticked boxes, so each has a hidden twin. */
export function ticksIn(posted: URLSearchParams): Required<Ticks> {
  const ticked = idsIn(posted, 'draft');
  const changes = new Set(posted.getAll('change'));
  return {
    token: posted.get('screen') ?? '',
    ticked,
    unticked: idsIn(posted, 'shown').filter((id) => !ticked.includes(id)),
    declined: posted.getAll('offered').flatMap((index) => (changes.has(index) ? [] : Number(index))),
  };
}
