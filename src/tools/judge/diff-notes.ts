import type { Finding } from '../../gate/gate.ts';
import { askJudge, findingOf, type JudgeSetup } from './consult.ts';

const RUBRICS = {
  readability:
    'A colleague can follow the changed code: names say what things are, and nothing is needlessly intricate.',
  security: 'The change adds no injection, leaked secret, missing access check or unsafe handling of input.',
  style:
    'The change keeps the conventions of the code around it, and leaves no debugging or dead code behind.',
};

/** A model's notes on a diff, for its reviewer. They decide nothing. With no judge set up there are none. */
export async function notesOnDiff(setup: JudgeSetup, diff: string): Promise<Finding[]> {
  if (typeof setup.judge !== 'function') return [];
  const anchor = 'A code change, as a unified diff';
  const notes = await Promise.all(
    Object.entries(RUBRICS).map(async ([topic, rubric]): Promise<Finding[]> => {
      const opinion = await askJudge(setup, { content: diff, rubric, anchor });
      if (opinion.kind === 'pass') return [];
      const note: Finding = { ...findingOf(opinion), severity: 'info' };
      return [opinion.kind === 'objection' ? { ...note, code: `judge.${topic}` } : note];
    }),
  );
  // An error that hit every topic is reported once.
  return [...new Map(notes.flat().map((note) => [note.code, note])).values()];
}
