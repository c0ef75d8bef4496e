import { open } from 'node:fs/promises';
import { basename, resolve } from 'node:path';
import { sha256 } from '../../../gate/content/json.ts';
import { InvalidRequestError } from '../../../gate/errors.ts';
import { readDocument } from '../document/read-document.ts';
import { roundsCollected, roundsLeft, type FileReview } from '../file-review.ts';
import { buildPage, GENERATOR } from '../page/review-page.ts';
import { beside, refuseSame } from '../paths.ts';
import { replaceFile } from '../replace-file.ts';
import { sendRound, throwIfUnanswered } from '../rounds/channel-round.ts';
import { askLocally } from '../rounds/local-round.ts';
import { progressOf } from './status.ts';
import { stop, USED_UP, type Stopped } from './stopped.ts';

export interface OpenOptions {
  page?: string | undefined;
  reopen?: boolean | undefined;
  channel?: string | undefined;
  timeout?: number | undefined;
}

interface Opened {
  ending: 'passed';
  round: number;
  reviewId: string;
  page?: string;
  channel?: string;
}

export async function openRound(review: FileReview, options: OpenOptions): Promise<Opened | Stopped> {
  const { record, name, text } = review;
  if (text.trim() === '') throw new InvalidRequestError(`${name} is empty, so there is nothing to review.`);
  if (record.closed && !options.reopen) {
    return stop('refused', `The review of ${name} is closed. Add --reopen for another round, or run reset.`);
  }
  if (roundsLeft(record) === 0) return USED_UP;
  const round = roundsCollected(record) + 1;
  const channel = options.channel ?? record.sent?.channel;
  const waiting = (await progressOf(review)).status === 'feedback-waiting';
  if (channel === undefined) {
    // An existing sidecar would be mistaken for an answer to the new text.
    const seen = record.asking ?? record.last?.textHash;
    if (waiting && seen !== undefined && seen !== sha256(text)) return COLLECT_FIRST;
    if (waiting) review.tell(`${basename(review.sidecar)} has feedback that has not been collected.`);
    delete record.closed;
    return { ending: 'passed', round, ...(await writePage(review, round, options.page)) };
  }
  if (waiting) return COLLECT_FIRST;

  delete record.closed;
  const sent = await sendRound(review, channel, options.timeout);
  throwIfUnanswered(sent);
  if (sent.status === 'escalated') return USED_UP;
  if (sent.id === record.last?.origin) {
    return stop(
      'refused',
      `This text was rejected, so it was not sent again. ${sent.result?.reason ?? ''}`.trim(),
    );
  }
  return { ending: 'passed', round, reviewId: sent.id, channel: sent.channel ?? channel };
}

const COLLECT_FIRST = stop('feedbackWaits', 'Feedback on the last text is waiting. Run collect first.');

async function writePage(
  review: FileReview,
  round: number,
  path: string | undefined,
): Promise<Pick<Opened, 'page' | 'reviewId'>> {
  const { record, name, text, file, sidecar } = review;
  const page = resolve(path ?? beside(file, 'html'));
  refuseSame('--page', page, file, 'the file under review');
  refuseSame('--page', page, sidecar, 'the sidecar');
  if (path !== undefined && !(await isReplaceable(page))) {
    throw new InvalidRequestError(`--page names ${page}, which is not a review page. It was left as it is.`);
  }
  const document = readDocument(name, text);
  const previous = await review.keptText(record.last?.textHash);
  const { id } = await askLocally(review, text);
  const html = buildPage(document, {
    round,
    maxRounds: record.maxRounds,
    textHash: sha256(text),
    sidecarName: basename(sidecar),
    sidecarPath: sidecar,
    storageKey: `human-gate:${id}`,
    earlier: record.last?.objections ?? [],
    previous: previous === undefined ? undefined : readDocument(name, previous),
  });
  await replaceFile(page, html);
  return { page, reviewId: id };
}

/** True for a review page, an empty file or a missing file. */
async function isReplaceable(path: string): Promise<boolean> {
  const handle = await open(path).catch(() => undefined);
  if (!handle) return true;
  const head = await handle.read(Buffer.alloc(200)).catch(() => undefined);
  await handle.close();
  return head !== undefined && (head.bytesRead === 0 || head.buffer.includes(GENERATOR));
}
