import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { interpretReply } from '../../src/present/index.ts';

const FOLDER = new URL('fixtures/wordings/', import.meta.url);

/** Model-written and model-labelled. "# de approve" heads a group, and "\n" stands for a line break. */
const wordings = readdirSync(FOLDER)
  .flatMap((file) => readFileSync(new URL(file, FOLDER), 'utf8').split(/^# /m).slice(1))
  .flatMap((group) => {
    const [heading, ...lines] = group.trim().split('\n');
    const [language, label] = heading!.split(' ');
    return lines.map((line) => ({
      language,
      label,
      text: line.replace(/^missed: /, '').replaceAll('\\n', '\n'),
      missed: line.startsWith('missed: '),
    }));
  });

const verdictOf = (text: string) =>
  interpretReply({ needsReason: false }, text).submission?.verdict ?? 'neither';

describe.each(['en', 'de', 'fr', 'es', 'pt', 'it', 'nl', 'ja'])('in %s', (language) => {
  const own = wordings.filter((wording) => wording.language === language);
  const labelled = (label: string) =>
    own.filter((wording) => wording.label === label).map(({ text }) => text);

  test('each wording is read as labelled, and a known miss decides nothing', () => {
    expect(own.length).toBeGreaterThan(100);
    expect(own.filter(({ text, label, missed }) => verdictOf(text) !== (missed ? 'neither' : label))).toEqual(
      [],
    );
  });

  // Mere thanks is neither yes nor no, and yet no remark.
  const hedges = labelled('neither').filter((text) => text !== 'Thanks for sending.');

  test('a yes does not approve beside a line that refuses or hedges, or as a question', () => {
    const others = [...labelled('reject'), ...hedges];
    const spoiled = labelled('approve').flatMap((yes, at) => [
      `${yes}\n${others[at % others.length]}`,
      `${others.at(-1 - (at % others.length))}\n${yes}`,
      `${yes}?`,
    ]);
    expect(spoiled.filter((text) => verdictOf(text) === 'approve')).toEqual([]);
  });

  test('no refusal is a reason for an override', () => {
    const overrides = (text: string) =>
      interpretReply({ needsReason: true }, `override: ${text}`).submission?.verdict === 'approve';
    expect(labelled('reject').filter(overrides)).toEqual([]);
  });

  test('words that are neither yes nor no are kept as a remark', () => {
    const isRemark = (text: string) =>
      interpretReply({ needsReason: false }, text).submission?.reply === text;
    expect(hedges.filter((text) => !isRemark(text))).toEqual([]);
  });
});
