import { FeedbackConflictError, FeedbackStaleError, InvalidRequestError } from '../../errors.ts';
import { ATTACHMENTS_PATH, hasAttachments } from '../attachments.ts';
import { copyJson, freezeContent } from '../content.ts';
import { hashJson, isPlainObject, sameJson, type Json } from '../json.ts';
import { isWithin, POINTER, replaceAt, splitPath, valueAt } from '../pointer.ts';

/** Replaces `was` with `now` in a string. `at` counts UTF-16 units in the original. */
export interface Splice {
  op: 'splice';
  path: string;
  at: number;
  was: string;
  now: string;
}

/** `add` and `remove` come only from a review with a `schema`. The side on which the property is absent is `null`. */
export type Edit = Splice | { op: 'set' | 'add' | 'remove'; path: string; was: Json; now: Json };

/** A reviewer's changes, as data. `base` is the SHA-256 of the RFC 8785 form of the content that they change. */
export interface Feedback {
  version: 1;
  base: string;
  edits: Edit[];
}

/**
 * The content with the reviewers' edits. It never mutates and never guesses.
 * @throws {FeedbackStaleError} The feedback was made for other content.
 * @throws {FeedbackConflictError} An edit does not fit.
 */
export function apply<T>(content: T, feedback?: Feedback | null): T {
  if (feedback == null) return content;
  const edits = readEdits(feedback);
  // Plain text skips the size limit, because a reviewed file may be longer than a draft.
  const frozen =
    typeof content === 'string' && content.isWellFormed() ? content : freezeContent(content).content;
  if (hashJson(frozen) !== feedback.base) {
    throw new FeedbackStaleError(
      'This feedback was made for other content. Apply it to the draft that was reviewed.',
    );
  }
  if (hasAttachments(content) && edits.some(({ path }) => path === '' || isWithin(path, ATTACHMENTS_PATH))) {
    throw conflict(ATTACHMENTS_PATH, 'attachments cannot be edited');
  }
  return applyEdits(content, edits);
}

// Checked by hand, because loading zod would double the start-up time of a script that only applies feedback.
function readEdits(feedback: unknown): Edit[] {
  const { version, base, edits } = isPlainObject(feedback) ? feedback : ({} as Record<string, unknown>);
  if (version !== 1 || typeof base !== 'string' || !Array.isArray(edits)) {
    throw new InvalidRequestError('feedback must be {version: 1, base, edits}, as a review returned it.');
  }
  return edits.map((edit: unknown, index): Edit => {
    const { op, path, at, was, now } = isPlainObject(edit) ? edit : ({} as Record<string, unknown>);
    const name = `feedback/edits/${index}`;
    if (typeof path === 'string' && POINTER.test(path)) {
      if (op === 'set' || (path !== '' && (op === 'add' || op === 'remove')))
        return { op, path, was: copyJson(was, `${name}/was`), now: copyJson(now, `${name}/now`) };
      if (op === 'splice' && Number.isInteger(at) && typeof was === 'string' && typeof now === 'string') {
        return { op, path, at: at as number, was, now };
      }
    }
    throw new InvalidRequestError(
      `${name} must be a splice {op, path, at, was, now} or a set, add or remove {op, path, was, now}.`,
    );
  });
}

function conflict(path: string, problem: string): FeedbackConflictError {
  return new FeedbackConflictError(
    `The edit of ${path || 'the text'} does not fit: ${problem}. Nothing was applied.`,
  );
}

export function applyEdits<T>(content: T, edits: readonly Edit[]): T {
  const byPath = new Map<string, Edit[]>();
  for (const edit of edits) {
    const group = byPath.get(edit.path) ?? [];
    group.push(edit);
    byPath.set(edit.path, group);
  }

  let result = content;
  const copies = new Set<unknown>();
  for (const [path, group] of byPath) {
    const original = valueAt(content, path);
    const set = group.find((edit) => edit.op !== 'splice');
    const [parent, key] = splitPath(path);
    const movesKey = set !== undefined && set.op !== 'set';
    if (movesKey && !isPlainObject(valueAt(content, parent))) throw conflict(path, 'it is not in an object');
    if (original === undefined && set?.op !== 'add') throw conflict(path, 'there is no such field');
    if (set && edits.some((other) => other !== set && isWithin(other.path, path))) {
      throw conflict(path, 'it overlaps another edit');
    }
    if (set && !sameJson(original, set.op === 'add' ? undefined : set.was))
      throw conflict(path, 'the field holds another value');
    if (set?.op === 'remove') {
      const { [key]: _removed, ...rest } = valueAt(result, parent) as Record<string, unknown>;
      result = replaceAt(result, parent, rest);
    } else
      result = replaceAt(result, path, set ? set.now : splice(original, group as Splice[], path), copies);
  }
  return result;
}

function splice(text: unknown, splices: Splice[], path: string): string {
  if (typeof text !== 'string') throw conflict(path, 'the field is not text');
  const insidePair = (at: number): boolean => at > 0 && (text.codePointAt(at - 1) ?? 0) > 0xffff;
  let result = '';
  let end = 0;
  let lastStart = -1;
  for (const { at, was, now } of splices.toSorted((a, b) => a.at - b.at)) {
    if (at < 0 || at > text.length || !text.startsWith(was, at))
      throw conflict(path, `other text stands at ${at}`);
    if (at < end || at === lastStart) throw conflict(path, 'it overlaps another edit');
    if (insidePair(at) || insidePair(at + was.length) || !now.isWellFormed()) {
      throw conflict(path, 'it splits a surrogate pair');
    }
    result += text.slice(end, at) + now;
    end = at + was.length;
    lastStart = at;
  }
  return result + text.slice(end);
}
