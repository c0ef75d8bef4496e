import { asReturned } from '../../gate/content/feedback/read-fields.ts';
import { sha256 } from '../../gate/content/json.ts';
import { DEFAULT_SEVERITY } from '../../present/review-form.ts';
import { hiddenInput, type Child } from '../markup/markup.ts';

/** More than a draft has inputs. Anyone can post a form, so it bounds the work of reading one. */
const MAX_INPUTS = 5000;
const MAX_COMMENTS = 1000;
/** Starts the input names of edits that were discarded, and that Undo brings back. */
export const DISCARDED = 'discarded-';
/** Starts those of edits that no longer fit the text, and are only shown. */
export const UNSENT = 'unsent-';

/** What was typed into a field, and the `startedFrom` of its input. */
export interface Edit {
  id: string;
  value: string;
  was: string;
}

export interface NewComment {
  severity: string;
  text: string;
  /** A field's id, or `''` for the whole draft. */
  field: string;
  quote: string;
  /** Where on the page the quote was selected, within its field. */
  at: string;
}

/** All that a person has put into the review page, as they typed it. */
export interface PostedForm {
  /** The version that the page showed. */
  version: string;
  /** The fields that the person changed. */
  edits: Edit[];
  discarded: Edit[];
  unsent: Edit[];
  /** The id of the toggle that was pressed. `edits` has it flipped. */
  toggled: string;
  /** In a large draft, the id of the value around which the inputs stand. */
  near: string;
  comments: NewComment[];
  /** `resolve`, `waive` or `repeat`, by objection. */
  objections: Record<string, string>;
  waiveReason: string;
  reason: string;
  choice: string;
  /** The button that was pressed. Only `send` can decide. */
  step: string;
  /** Names the text about which the page has given its warning. */
  warned: string;
  /** The ids of the remarks over which the person lets someone else's approval through. */
  confirms: string[];
}

/** A digest that ignores what a browser changes in an untouched input, such as line ends. */
export const digestOf = (text: string): string => sha256(asReturned(text)).slice(0, 20);

export function readForm(posted: URLSearchParams): PostedForm {
  const values = new Map(posted);
  const one = (name: string): string => values.get(name) ?? '';
  const toggled = one('toggle');
  if (values.has(`was-${toggled}`)) values.set(toggled, one(toggled) === '' ? 'true' : '');
  const [severities, anchors, quotes, offsets] = ['severity', 'field', 'quote', 'at'].map((part) =>
    posted.getAll(`comment-${part}`),
  );
  return {
    version: one('version'),
    edits: editsIn(values, ''),
    discarded: editsIn(values, DISCARDED),
    unsent: editsIn(values, UNSENT),
    toggled,
    near: one('edit-near') || one('near'),
    comments: posted
      .getAll('comment-text')
      .slice(0, MAX_COMMENTS)
      .map((text, index) => ({
        text,
        severity: severities?.[index] ?? DEFAULT_SEVERITY,
        field: anchors?.[index] ?? '',
        quote: quotes?.[index] ?? '',
        at: offsets?.[index] ?? '',
      })),
    objections: Object.fromEntries(
      [...values].flatMap(([name, how]) =>
        name.startsWith('objection-') ? [[name.slice('objection-'.length), how]] : [],
      ),
    ),
    waiveReason: one('waive-reason'),
    reason: one('reason'),
    // In a campaign, one button both chooses and sends.
    choice: one('act') || one('choice'),
    step: toggled || one('edit-near') ? 'edit' : one('act') ? 'send' : one('step'),
    warned: one('warned'),
    confirms: one('confirms').split(' ').filter(Boolean),
  };
}

function editsIn(values: Map<string, string>, prefix: string): Edit[] {
  return [...values]
    .filter(([name]) => name.startsWith(prefix))
    .map(([name, value]) => ({ id: name.slice(prefix.length), value }))
    .filter(({ id }) => /^f\d{1,4}$/.test(id) || (/^\w{1,20}$/.test(id) && values.has(`${prefix}was-${id}`)))
    .slice(0, MAX_INPUTS)
    .map(({ id, value }) => ({ id, value, was: values.get(`${prefix}was-${id}`) ?? '' }))
    .filter(({ value, was }) => digestOf(value) !== was.split('.')[0]);
}

/** Carries edits that have no input on the page into the next post. */
export function carried(edits: Edit[], prefix = ''): Child {
  return edits.map(({ id, value, was }) => [
    hiddenInput(prefix + id, value),
    hiddenInput(`${prefix}was-${id}`, was),
  ]);
}
