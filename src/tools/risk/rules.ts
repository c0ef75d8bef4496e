import { InvalidRequestError } from '../../gate/errors.ts';
import { destructive } from './categories/destructive.ts';
import { externalHttpWrite } from './categories/external-http-write.ts';
import { externalSend } from './categories/external-send.ts';
import { fileDeletion } from './categories/file-deletion.ts';
import { gitPush } from './categories/git-push.ts';
import type { Rule } from './step.ts';

export interface RiskOptions {
  /** The categories to look for, or with a minus, as in `['-git-push']`, those to leave out. Default: all. */
  categories?: readonly string[] | undefined;
  /** Your own rules, run after the built-in ones. A rule may name a new category. */
  rules?: readonly Rule[] | undefined;
}

const opaque: Rule = { category: 'opaque', check: (step) => step.kind === 'unreadable' && step.why };

const BUILT_IN = [destructive, externalHttpWrite, externalSend, fileDeletion, gitPush, opaque];

/** The rules in force. A misspelt category is refused, because it would switch the intended one off. */
export function chooseRules({ categories, rules = [] }: RiskOptions): Rule[] {
  const all = [...BUILT_IN, ...rules];
  if (categories === undefined) return all;

  const names = [...new Set(all.map((rule) => rule.category))];
  const unknown = categories.find((name) => !names.includes(name.replace(/^-/, '')));
  if (unknown !== undefined) {
    throw new InvalidRequestError(`"${unknown}" is not a risk category. Choose from ${names.join(', ')}.`);
  }
  const onlyExclusions = categories.length > 0 && categories.every((name) => name.startsWith('-'));
  return all.filter(
    ({ category }) =>
      (onlyExclusions || categories.includes(category)) && !categories.includes(`-${category}`),
  );
}
