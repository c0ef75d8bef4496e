import { hasAttachments } from '../content/attachments.ts';
import { copyJson } from '../content/content.ts';
import type { Edit } from '../content/feedback/apply.ts';
import { deriveEdits } from '../content/feedback/derive.ts';
import { hashJson, sameJson, type Json } from '../content/json.ts';
import { labelOf, valueAt } from '../content/pointer.ts';
import { unmaskEdit } from '../content/secrets/masks.ts';
import { schemaProblems } from '../content/schema/problems.ts';
import { typeOf } from '../content/schema/shape.ts';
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
    return { code: 'locked', message: `${labelOf(lock, current)} is locked and cannot be edited.` };
  const problem = whyInvalid(state.request.schema, current, content, edits);
  if (problem) return { code: 'invalid', message: problem };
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

/** A schema says which edits are valid. Without one, every field stays and keeps its type. */
function whyInvalid(schema: Json | undefined, before: Json, after: Json, edits: Edit[]): string | undefined {
  const reshapes = ({ op, was, now }: Edit): boolean =>
    op === 'add' || op === 'remove' || typeOf(was) !== typeOf(now);
  if (schema === undefined ? edits.some(reshapes) : typeOf(before) !== typeOf(after))
    return 'An edit cannot add or remove a field, or change its type.';
  if (hasAttachments(after) && !hasAttachments(before)) return 'An edit cannot add an attachment.';
  const [problem] = schema === undefined ? [] : schemaProblems(schema, after);
  return problem && `${labelOf(problem.path, after)}: ${problem.message}`;
}
