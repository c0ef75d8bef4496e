import { leaves } from '../content/content.ts';
import { boundedDiffer, type Difference } from '../content/feedback/bounded-diff.ts';
import { readableValue, sameBody } from '../content/html/bodies.ts';
import type { Json } from '../content/json.ts';
import { labelOf } from '../content/pointer.ts';
import type { ReviewView } from '../review/view.ts';
import { mayBeSent, SAMPLE_SIZE, type Peers } from './peers.ts';
import { replacePhrases, WORD } from './replacements.ts';
import { sampleFrom } from './sample.ts';

/** `missing` is what the template has here and this draft lacks. The other runs spell the draft's whole text. */
export interface ComparedRun {
  kind: 'same' | 'differs' | 'missing';
  text: string;
  /** It differs where the other drafts agree, so it is no name or date that each draft fills in. */
  rare?: true;
}

export interface ComparedField {
  path: string;
  label: string;
  runs: ComparedRun[];
}

/** Each word with the white space after it. */
type Words = { word: string; text: string }[];

interface Template {
  /** A word that `varies`, such as one of two months, is lacking in many drafts and so is missed in none. */
  words: (Words[number] & { varies: boolean })[];
  /** Whether many drafts have words of their own before the template's word of this index. */
  isSlot: (at: number) => boolean;
}

interface Sample {
  content: Json;
  fields: Map<string, { text: string; words: Words }>;
  vocabulary: Set<string>;
}

const MAX_PEERS = 11;
const MAX_DIFF_STEPS = 200;
const MAX_CHARACTERS = 60_000;

function sampleOf(content: Json, fixes: Peers['fixes'] = []): Sample | undefined {
  if (JSON.stringify(content).length > MAX_CHARACTERS) return undefined;
  const fields: Sample['fields'] = new Map();
  for (const { path, value } of leaves(content)) {
    const text = fixes.reduce(
      (words, fix) =>
        replacePhrases(
          words,
          fix.filter((one) => sameBody(one.path, path)),
        ),
      readableValue(value, path),
    );
    const found = [...text.matchAll(WORD)];
    const words = found.map(({ 0: word, index }, at) => ({
      word,
      text: text.slice(at === 0 ? 0 : index, found[at + 1]?.index),
    }));
    fields.set(path, { text, words });
  }
  return {
    content,
    fields,
    vocabulary: new Set([...fields.values()].flatMap(({ words }) => words.map(({ word }) => word))),
  };
}

type Compare = (a: Words, b: Words) => Difference<Words[number]> | undefined;

function comparer(): Compare {
  const diff = boundedDiffer(MAX_DIFF_STEPS);
  return (a, b) => diff(a, b, (x, y) => x.word === y.word);
}

/** The words that most of these texts share, in the order of the most typical one. */
function templateOf(texts: Words[], compares: Compare[]): Template {
  const sets = texts.map((words) => new Set(words.map(({ word }) => word)));
  const uses = new Map<string, number>();
  for (const set of sets) for (const word of set) uses.set(word, (uses.get(word) ?? 0) + 1);
  const scores = sets.map((set) =>
    [...set].reduce((sum, word) => sum + (uses.get(word) ?? 0) - texts.length / 2, 0),
  );
  const typical = texts[scores.indexOf(Math.max(...scores))] ?? [];

  const votes = typical.map(() => 0);
  for (const [peer, words] of texts.entries()) {
    let at = 0;
    for (const { added, removed, count } of compares[peer]!(typical, words) ?? []) {
      if (!added && !removed) for (let step = at; step < at + count; step++) votes[step]!++;
      if (!added) at += count;
    }
  }
  const isMany = (count: number): boolean => count > Math.max(1, texts.length / 4);
  const words = typical.flatMap((word, at) =>
    votes[at]! > texts.length / 2 ? { ...word, varies: isMany(texts.length - votes[at]!) } : [],
  );
  const filled = texts.flatMap((own, peer) => {
    let at = 0;
    return (compares[peer]!(words, own) ?? []).flatMap(({ added, count }) => {
      if (!added) at += count;
      return added ? at : [];
    });
  });
  return { words, isSlot: (at) => isMany(filled.filter((place) => place === at).length) };
}

function runsOf(
  { words: template, isSlot }: Template,
  { text, words }: { text: string; words: Words },
  compare: Compare,
): ComparedRun[] {
  const changes = words.length > 0 ? compare(template, words) : undefined;
  const spell = (some: Words): string => some.map((one) => one.text).join('');
  if (!changes) {
    const lacking: ComparedRun[] =
      words.length === 0 ? [{ kind: 'missing', text: spell(template).trim() }] : [];
    return [...lacking, { kind: 'differs' as const, text }].filter((run) => run.text !== '');
  }
  let at = 0;
  let place = 0;
  let start = 0;
  return changes
    .flatMap(({ added, removed, count }): ComparedRun[] => {
      if (!added) place += count;
      if (!added && !removed) start = place;
      if (removed)
        return [
          {
            kind: 'missing',
            text: spell(template.slice(place - count, place).filter(({ varies }) => !varies)).trim(),
          },
        ];
      const own = spell(words.slice(at, (at += count)));
      const marked = added ? own.trimEnd() : '';
      const isUsual =
        isSlot(start) || isSlot(place) || template[place - 1]?.varies || template[place]?.varies;
      return [
        { kind: 'differs', text: marked, ...(!isUsual && { rare: true }) },
        { kind: 'same', text: own.slice(marked.length) },
      ];
    })
    .filter((run) => run.text !== '');
}

function highlight(own: Sample | undefined, others: Sample[]): ComparedField[] | undefined {
  if (!own) return undefined;
  // A campaign may use several templates, so only the drafts that resemble this one count.
  const resembles = ({ vocabulary }: Sample): boolean =>
    [...vocabulary].filter((word) => own.vocabulary.has(word)).length >= vocabulary.size / 2;
  const peers = sampleFrom(others.filter(resembles), MAX_PEERS);
  if (peers.length < 2) return undefined;
  // One allowance for each draft, which all its fields share.
  const [compare, compares] = [comparer(), peers.map(comparer)];
  return [...own.fields].map(([path, field]) => ({
    path,
    label: labelOf(path, own.content),
    runs: runsOf(
      templateOf(
        peers.map(({ fields }) => fields.get(path)?.words ?? []),
        compares,
      ),
      field,
      compare,
    ),
  }));
}

/**
 * Gives a function that marks where a draft departs from its template, field by field, or gives `undefined` when there
 * is none. The template has the words of every fix, even if most drafts were approved before it or left out of it.
 */
export function differencesFrom({ drafts, fixes }: Peers): (view: ReviewView) => ComparedField[] | undefined {
  const samples = drafts
    .toSorted((a, b) => Number(mayBeSent(b)) - Number(mayBeSent(a)))
    .slice(0, SAMPLE_SIZE)
    .map(({ id, content }) => ({ id, sample: sampleOf(content, fixes) }));
  return (view) =>
    highlight(
      sampleOf(view.content),
      samples.flatMap(({ id, sample }) => (sample && id !== view.id ? sample : [])),
    );
}
