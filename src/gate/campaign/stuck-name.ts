import { greetingIn } from '../content/checks/mail-merge.ts';
import { leaves } from '../content/content.ts';
import type { Json } from '../content/json.ts';

/** Words with which one greets anybody. */
const ANYBODY =
  /\b(?:team|there|all|again|every\w+|folks|y['’]all|sirs?|madam|friends?|colleagues?|customers?|clients?|members?|users?|guests?|parents?|family|valued|community|staff|world|zusammen|kund\w+|tous|todos)\b/i;
/** Such as Homeowner, Investor or Applicant. */
const ROLE = /\p{L}{5}(?:er|or|ent|ant|ee|ist|s)$/u;

export interface Addressed {
  content: Json;
  to: string[];
}

/** Whom a draft greets, unless it greets anybody. */
export function greetedName(content: Json): string | undefined {
  const name = leaves(content)
    .map(({ path, value }) =>
      typeof value === 'string' && !/\/(?:subject|title)$/i.test(path) ? greetingIn(value, path)?.name : '',
    )
    .find(Boolean);
  return name && /^\p{Lu}\S*(?: \S+){0,2}$/u.test(name) && !ANYBODY.test(name) ? name : undefined;
}

const letters = (text: string): string[] =>
  text
    .normalize('NFD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .match(/\p{L}{2,}/gu) ?? [];

export const isInAddress = (name: string, to: string[]): boolean =>
  letters(name).some((word) => to.some((address) => letters(address).join(' ').includes(word)));

/** The name that most of these drafts greet although they go to other people, as when a merge repeats its first row. */
export function stuckName(drafts: Addressed[]): string | undefined {
  const greeted = new Map<string, Map<string, string[]>>();
  for (const { content, to } of drafts) {
    const name = to.length > 0 ? greetedName(content) : undefined;
    if (name) greeted.set(name, (greeted.get(name) ?? new Map()).set(to.join(), to));
  }
  const total = [...greeted.values()].reduce((sum, { size }) => sum + size, 0);
  const [name, people] = [...greeted].find(([, { size }]) => size > total / 2) ?? [];
  if (!name || !people) return undefined;
  const bearers = [...people.values()].filter((to) => isInAddress(name, to)).length;
  const isRepeated = people.size >= (people.size === total && bearers > 0 ? 2 : 3);
  return isRepeated && bearers <= people.size / 2 && (bearers > 0 || !ROLE.test(name)) ? name : undefined;
}
