import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { FILE_REVIEW_GATES } from '../../../src/app/file-review.ts';
import { reviewsFor } from '../../../src/gate/service/reviews.ts';
import { createWaiting } from '../../../src/gate/service/waiting.ts';
import { applyCollected } from '../../../src/tools/file-review/commands/apply-edits.ts';
import { close } from '../../../src/tools/file-review/commands/close.ts';
import { collect } from '../../../src/tools/file-review/commands/collect.ts';
import { openRound, type OpenOptions } from '../../../src/tools/file-review/commands/open.ts';
import { reset } from '../../../src/tools/file-review/commands/reset.ts';
import { statusOf } from '../../../src/tools/file-review/commands/status.ts';
import { withFileReview, type FileReview } from '../../../src/tools/file-review/file-review.ts';
import type { FileOptions } from '../../../src/tools/file-review/paths.ts';
import type { RuleOptions } from '../../../src/tools/file-review/rounds/closing-rules.ts';
import { scratchFolder } from '../../support/scratch.ts';

export const OFFER = readFileSync('examples/file-review/offer.md', 'utf8');
export const BLOCKER = '## BLOCKER b2\n> Every customer doubles\nNo source.\n';
export const EDIT = '## EDIT b3\n- before: at your earliest convenience\n+ after: this week\n';

/** A file in a folder of its own, and the file commands on it, run in this process. */
export function fileUnderReview(content: string | Buffer = OFFER, options: Partial<FileOptions> = {}) {
  const folder = scratchFolder();
  const file = join(folder, 'offer.md');
  const sidecar = join(folder, 'offer.review.md');
  const told: string[] = [];
  writeFileSync(file, content);
  const run = <T>(act: (review: FileReview) => Promise<T>, more: Partial<FileOptions> = {}) =>
    withFileReview(
      { file, ...options, ...more },
      { ...FILE_REVIEW_GATES, tell: (line) => told.push(line) },
      act,
    );
  const type = (reviewer: string, body: string) => writeFileSync(sidecar, `reviewer: ${reviewer}\n\n${body}`);

  return {
    folder,
    file,
    sidecar,
    told,
    run,
    type,
    write: (text: string) => writeFileSync(file, text),
    open: (flags: OpenOptions = {}) => run((review) => openRound(review, flags)),
    status: (flags: RuleOptions = {}) => run((review) => statusOf(review, flags)),
    collect: () => run(collect),
    apply: () => run(applyCollected),
    close: (flags: RuleOptions = {}) => run((review) => close(review, { ...flags, by: 'lee' })),
    reset: () => run(reset),
    /** Types a sidecar and collects it. */
    async answer(reviewer: string, body: string) {
      type(reviewer, body);
      const collected = await run(collect);
      if (collected.ending !== 'passed') throw new Error(collected.message);
      return collected.round;
    },
    /** The reviews in the store beside the file, oldest first, each with its audit trail. */
    reviews: () =>
      run(async (review) => {
        const reviews = await reviewsOf(review);
        const { items } = await reviews.list({});
        return Promise.all(
          items.toReversed().map(async (one) => ({ ...one, audit: await reviews.events(one.id) })),
        );
      }),
  };
}

export const rules = (breaches: { rule: string }[]) => breaches.map(({ rule }) => rule);

/** The agents' side of the store beside the file. */
export async function reviewsOf(review: FileReview) {
  const core = await review.core();
  return reviewsFor(core, createWaiting(core), {});
}

export async function expectWarningUnlessStrict(offer: ReturnType<typeof fileUnderReview>, refusal: string) {
  const closing = await offer.close({ strict: true, waive: 'In a hurry.' });
  expect(rules(closing.refusals)).toEqual([refusal]);
  expect(await offer.status({ strict: true })).toMatchObject({
    ending: 'refused',
    refusals: closing.refusals,
  });
  expect(await offer.status()).toMatchObject({ ending: 'passed', warnings: closing.refusals });
  expect(await offer.close()).toMatchObject({ ending: 'passed', warnings: closing.refusals });
}
