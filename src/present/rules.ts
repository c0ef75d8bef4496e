import { labelOf } from '../gate/content/pointer.ts';
import { describeRuleError } from '../gate/review/rules.ts';
import type { ShownRule, ShownSignOff } from '../gate/review/shown-rules.ts';
import type { ReviewView } from '../gate/review/view.ts';
import { listOf } from '../gate/text/format.ts';
import { oneLine } from '../gate/text/reveal.ts';
import { namesOf, type Fact, type Note } from './section.ts';

function whoGives({ approvers, address, quorum }: ShownSignOff): string {
  if (approvers.length === 0) return quorum > 1 ? `${quorum} people in ${address}` : address;
  const names = approvers.map((name) => ({ name }));
  if (quorum === 1) return namesOf(names, true);
  return quorum === approvers.length ? namesOf(names) : `${quorum} of ${namesOf(names)}`;
}

const inTurn = (signOffs: ShownSignOff[]): string =>
  signOffs
    .toSorted((a, b) => a.stage - b.stage)
    .map(whoGives)
    .join(', then ');

function ruleNote(view: ReviewView, { name, signOffs, lock, deny, error }: ShownRule): Note {
  const note = {
    label: oneLine(name, 100),
    details: error === undefined ? [] : [oneLine(describeRuleError(error), 400)],
  };
  if (deny !== undefined) return { ...note, mark: '⛔', tone: 'bad', text: `denies this text: ${deny}` };
  const locked = lock.map((path) => `"${labelOf(path, view.content)}"`);
  const effects = [
    signOffs.length > 0 && `needs ${inTurn(signOffs)}`,
    locked.length > 0 && `locks the ${locked.length > 1 ? 'fields' : 'field'} ${listOf(locked, 12)}`,
  ].filter(Boolean);
  return { ...note, mark: '📋', tone: error ? 'warning' : 'plain', text: `${effects.join(', and ')}.` };
}

/** Why colleagues are asked, one note a rule. */
export const ruleNotes = (view: ReviewView): Note[] => (view.rules ?? []).map((rule) => ruleNote(view, rule));

/** The required sign-offs that follow the current stage. */
export function stillToCome({ rules = [], status, stage }: ReviewView): Fact[] {
  const later = rules.flatMap(({ signOffs }) => signOffs).filter((one) => one.stage > stage);
  const each = [...new Map(later.map((one) => [one.stage, one])).values()];
  return status === 'pending' && each.length > 0
    ? [{ mark: '➡️', text: `Still to come: ${inTurn(each)}` }]
    : [];
}
