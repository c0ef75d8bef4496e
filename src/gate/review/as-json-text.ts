import type { Json } from '../content/json.ts';
import { structureProblem } from '../content/structure.ts';
import type { Finding } from '../gate.ts';
import type { Texts } from './mask-view.ts';

const NOTE: Finding = {
  code: 'content.shown_as_json',
  severity: 'info',
  detail:
    'This draft has too many long keys or nested lists to lay out. All of it is shown as JSON, and it cannot be edited.',
};

/** Content as it is shown. Only a review of format 1 can hold content that has a `structureProblem`. */
export const asShown = (content: Json): Json =>
  structureProblem(content) ? JSON.stringify(content) : content;

/**
 * The view with one locked JSON text for each content that cannot be laid out.
 * @param masked The view after masking, which has to come first: JSON spells the line breaks of a private key otherwise.
 */
export function withJsonTexts<View extends Texts>(view: View, masked: View): View {
  const contents = [
    view.content,
    view.original,
    view.passedOn,
    view.lastRound?.content,
    view.comparedWith?.content,
  ];
  const costly = [...new Set(contents)].filter((one) => one !== undefined && structureProblem(one));
  if (costly.length === 0) return masked;
  const show = <T extends Json | undefined>(own: Json | undefined, shown: T): T | string =>
    costly.includes(own) ? JSON.stringify(shown) : shown;
  const { lastRound, comparedWith } = masked;
  return {
    ...masked,
    content: show(view.content, masked.content),
    original: show(view.original, masked.original),
    passedOn: show(view.passedOn, masked.passedOn),
    lastRound: lastRound && { ...lastRound, content: show(view.lastRound?.content, lastRound.content) },
    comparedWith: comparedWith && {
      ...comparedWith,
      content: show(view.comparedWith?.content, comparedWith.content),
    },
    ...(costly.includes(view.content) && { locked: [''], findings: [NOTE, ...masked.findings] }),
  };
}
