import { copyJson } from '../content/content.ts';
import { deriveEdits } from '../content/feedback/derive.ts';
import { hashJson, isPlainObject, sameJson, type Json } from '../content/json.ts';
import { labelOf, valueAt } from '../content/pointer.ts';
import { unmaskEdit } from '../content/secrets/masks.ts';
import { messageOf } from '../errors.ts';
import { lapseByEdit } from './approvals.ts';
import type { Refusal, ReviewEvent } from './events.ts';
import { secretsOf } from './masking.ts';
import type { Person } from './person.ts';
import { currentContent, lockedPaths, type ReviewState } from './state.ts';

/** The events that make `submitted` the current text, or why it cannot be. */
export function edit(state: ReviewState, person: Person, submitted: Json): ReviewEvent[] | Refusal {
  let content: Json;
  try {
    const copy = (value: Json): Json => copyJson(value, 'The edited text');
    content = copy(unmaskEdit(copy(submitted), currentContent(state), secretsOf(state)));
  } catch (error) {
    return { code: 'invalid', message: messageOf(error) };
  }
  const current = currentContent(state);
  const edits = deriveEdits(current, content);
  if (edits.length === 0) return [];

  const lock = lockedPaths(state).find((path) => !sameJson(valueAt(current, path), valueAt(content, path)));
  if (lock !== undefined)
    return { code: 'locked', message: `${labelOf(lock)} is locked and cannot be edited.` };
  const reshapes = edits.some(
    ({ op, was, now }) =>
      op === 'set' &&
      (isPlainObject(was) || typeof was !== typeof now || Array.isArray(was) !== Array.isArray(now)),
  );
  if (reshapes)
    return { code: 'invalid', message: 'An edit cannot add or remove a field, or change its type.' };
  if (typeof content === 'string' && content.trim() === '') {
    return { code: 'invalid', message: 'The text cannot be empty. Reject it instead.' };
  }
  return [
    ...lapseByEdit(state, person),
    {
      type: 'edited',
      actor: person,
      edits,
      total: deriveEdits(state.request.content, content),
      hash: hashJson(content),
    },
  ];
}
