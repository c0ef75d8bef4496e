import { applyEdits, type Edit } from '../content/feedback/apply.ts';
import { wordsOf } from '../content/feedback/derive.ts';
import { sameJson, type Json } from '../content/json.ts';
import { valueAt } from '../content/pointer.ts';
import type { Finding } from '../gate.ts';
import { oneLine } from '../text/reveal.ts';
import type { AnsweredRound, ReviewState } from './state.ts';

const MOST_FINDINGS = 20;

/** The round that a new one is compared with: the last that was answered, or else the last. */
export function comparedRound({ lastRound, round }: ReviewState): AnsweredRound | undefined {
  if (!lastRound) return undefined;
  const { answered, content, edits, addresses } = lastRound;
  return (
    answered ?? { round: round - 1, content: applyEdits(content, edits), editLog: [{ edits }], addresses }
  );
}

/** Warns of each edit of an earlier round that `content` takes back. */
export function undoneEdits({ round, content: left, editLog }: AnsweredRound, content: Json): Finding[] {
  const quoted = (value: Json): string =>
    `"${oneLine(typeof value === 'string' ? value : JSON.stringify(value), 120)}"`;
  function describe({ op, was, now }: Edit): string {
    if (now === '' || op === 'remove') return `took out ${quoted(was)}, and it is back`;
    if (was === '' || op === 'add') return `added ${quoted(now)}, and it is gone`;
    return `changed ${quoted(was)} to ${quoted(now)}, and it says ${quoted(was)} again`;
  }
  return editLog
    .flatMap(({ person, edits }) =>
      edits.filter(undoneIn(left, content)).map((edit): Finding => ({
        code: 'content.edit_undone',
        severity: 'warn',
        detail: `An edit is undone. In round ${round}, ${oneLine(person?.name ?? 'a reviewer', 80)} ${describe(edit)}.`,
        path: edit.path,
      })),
    )
    .slice(0, MOST_FINDINGS);
}

/** Counts whole words rather than comparing places, since the agent may have rewritten the text around them. */
function undoneIn(left: Json, content: Json): (edit: Edit) => boolean {
  const spelt = new Map<string, string>();
  function spell(text: string): string {
    if (!spelt.has(text)) spelt.set(text, `\0${wordsOf(text).join('\0\0')}\0`);
    return spelt.get(text) as string;
  }
  return (edit) => {
    const [before, after] = [valueAt(left, edit.path), valueAt(content, edit.path)];
    if (edit.op !== 'splice') {
      const was = edit.op === 'add' ? undefined : edit.was;
      return sameJson(after, was) && !sameJson(before, was);
    }
    if (typeof before !== 'string' || typeof after !== 'string') return false;
    const gain = (words: string): number =>
      spell(after).split(spell(words)).length - spell(before).split(spell(words)).length;
    const [was, now] = [edit.was.trim(), edit.now.trim()];
    // A comma more or less somewhere in the text says nothing about this edit.
    if (!(was && now) && !/[\p{L}\p{N}]/u.test(was + now)) return false;
    return (!was || gain(was) > 0) && (!now || gain(now) < 0);
  };
}
