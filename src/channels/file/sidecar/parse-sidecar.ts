import { readBody, type Body } from './entry-body.ts';
import {
  isObjection,
  KIND_LIST,
  labelsObjection,
  namesObjection,
  readLabel,
  type Kind,
  type Label,
} from './labels.ts';
import { readPieces, type Piece, type Remark } from './lines.ts';

export const MAX_SIDECAR_BYTES = 1024 * 1024;
export const MAX_ENTRIES = 500;

export interface Entry extends Body {
  /** Absent when the heading could not be understood, which is also a problem. */
  kind?: Kind;
  line: number;
  block?: string;
  /** For RESOLVED: the items that it names. */
  resolves?: { id: string; round?: number }[];
}

export interface Sidecar {
  /** From the header, which is optional. */
  target?: string;
  round?: number;
  /** The SHA-256 of the text that the page showed. Only an exported sidecar has it. */
  textHash?: string;
  reviewer: string;
  entries: Entry[];
  /** What makes the sidecar unsound. */
  problems: Remark[];
  /** What was read in a way that its writer may not expect. */
  warnings: Remark[];
}

const REVIEWER = /^[\s#*_+-]*review(?:er|ed by)[\s*_]*[:：](.*)$/is;
const RULE = /^\s*(?:[-=*_]\s*){3,}$/;
const ITEM = /\b(?:(?:r|round ?)(\d+)[ .:/-]?)?f(\d+)\b/gi;

/** Reads a sidecar. Whatever looks like an objection becomes an entry, or is named with its line number. */
export function parseSidecar(text: string): Sidecar {
  const { pieces, problems, warnings } = readPieces(text);
  const sidecar: Sidecar = { reviewer: '', entries: [], problems, warnings };
  const sections: { label: Label; line: number; body: Piece[] }[] = [];
  let startsParagraph = true;

  for (const piece of pieces) {
    const { line } = piece;
    if (piece.type === 'comment') {
      readHeader(piece, sidecar);
      continue;
    }
    const section = sections.at(-1);
    const isText = piece.type === 'text';
    const isQuote = isText && /^\s*>/.test(piece.text);
    const reviewer = isText ? REVIEWER.exec(piece.text)?.[1] : undefined;
    const found: Label | undefined =
      isText && !isQuote && reviewer === undefined ? readLabel(piece.text, startsParagraph) : undefined;
    const role: Role = found ? roleOf(found, piece.text, section?.label) : 'text';
    const isRule = isText && RULE.test(piece.text);
    startsParagraph = !piece.text.trim() || role !== 'text' || reviewer !== undefined || isRule;

    if (found && role === 'entry') {
      sections.push({ label: found, line, body: [] });
      continue;
    }
    const isEditText = section?.label.kind === 'EDIT' && /^\W*(before|after)\b/i.test(piece.text);
    const mayHide = isText && !isEditText && !(isQuote && section) && !isObjection(section?.label.kind);
    if (mayHide && labelsObjection(piece.text)) {
      problems.push({
        line,
        message: 'This looks like an objection. Give it a heading, such as "## BLOCKER b2".',
      });
    } else if (reviewer !== undefined) readReviewer(reviewer, line, sidecar);
    else if (role === 'title' || (isRule && !/^\s/.test(piece.text))) continue;
    else if (section) section.body.push(piece);
    else if (isQuote) problems.push({ line, message: 'This quote is under no heading. Put one above it.' });
    else if (piece.text.trim()) {
      warnings.push({ line, message: `This is under no heading, so it is left out: ${excerpt(piece.text)}` });
    }
  }
  sidecar.entries = sections.map(({ label, line, body }) =>
    readEntry(label, line, readBody(body, label.kind === 'EDIT', problems, warnings), problems),
  );
  return sidecar;
}

export function excerpt(text: string): string {
  const line = text.trim().replace(/\s+/g, ' ');
  return `"${line.length > 70 ? `${line.slice(0, 69).toWellFormed()}…` : line}"`;
}

type Role = 'entry' | 'title' | 'text';

function roleOf(label: Label, text: string, current: Label | undefined): Role {
  const level = /^\s*(#*)/.exec(text)?.[1]?.length ?? 0;
  if (label.kind) {
    const restates = level === 0 && label.kind === current?.kind && !label.block && isObjection(label.kind);
    return restates ? 'text' : 'entry';
  }
  if (!current && /^review(?: feedback| of)?:? .*\.\w+$/i.test(label.rest)) return 'title';
  const mayBeMisspelt = /\bb\d+\b|^\W*(?:blo|maj|rej|crit|must|veto)|\b(?:blocker|major|reject)/i.test(
    label.rest,
  );
  if (level === 2 || label.objects || mayBeMisspelt) return 'entry';
  if (!current) return level === 1 ? 'title' : 'entry';
  return /^\p{Lu}{3,}$/u.test(label.rest) ? 'entry' : 'text';
}

function readEntry(label: Label, line: number, body: Body, problems: Remark[]): Entry {
  const { kind, block, rest } = label;
  const feedback = [rest, body.feedback].filter(Boolean).join('\n');
  const entry: Entry = { ...body, line, feedback, ...(block && { block }) };
  const refuse = (message: string): Entry => {
    problems.push({ line, message });
    return entry;
  };

  if (!kind) return refuse(`${excerpt(rest)} is not a kind of feedback. Use ${KIND_LIST}.`);
  const outranked =
    !isObjection(kind) && (namesObjection(rest) || /^\W*(blocker|major|reject)\W*(b\d+)?$/i.test(rest));
  if (outranked) return refuse('This heading names two kinds. Keep one.');
  if (kind === 'APPROVE' && (rest || !label.plain)) {
    return refuse(
      'This is no approval. To approve, write "## APPROVE" alone, with any remark on the next line.',
    );
  }
  if (kind !== 'RESOLVED') return { ...entry, kind };

  const resolves = [...rest.matchAll(ITEM)].map(([, round, item]) => ({
    id: `f${Number(item)}`,
    ...(round && { round: Number(round) }),
  }));
  if (
    resolves.length === 0 ||
    !label.plain ||
    /[^\s,&()*_]/.test(rest.replace(ITEM, '').replace(/\band\b/g, ''))
  ) {
    return refuse('Name only what is resolved, as in "## RESOLVED f2", with any remark on the next line.');
  }
  return { ...entry, kind, resolves, feedback: body.feedback };
}

function readReviewer(written: string, line: number, sidecar: Sidecar): void {
  const name = written
    .replace(/[\p{Default_Ignorable_Code_Point}\p{Cc}\u2800\s]+/gu, ' ')
    .replace(/^[ *_]+/, '')
    .replace(/(?<![ *_])[ *_]+$/, '');
  if (name && sidecar.reviewer && name.toLowerCase() !== sidecar.reviewer.toLowerCase()) {
    const message = `A sidecar has one reviewer, and ${excerpt(sidecar.reviewer)} is already named.`;
    sidecar.problems.push({ line, message });
  } else sidecar.reviewer ||= name;
}

function readHeader({ text, line }: Piece, sidecar: Sidecar): void {
  const [, version, fields = ''] = /^human-gate:\s*(\S+)(.*)$/is.exec(text) ?? [];
  if (!version) return;
  if (version === 'text') {
    const hash = /sha256=([\da-f]{64})/.exec(fields)?.[1];
    if (hash) sidecar.textHash = hash;
  } else if (version.toLowerCase() === 'v1') {
    const target = /target=(.*?)(?=\s\w+=|$)/is.exec(fields)?.[1]?.trim();
    const round = /round=(\d+)/i.exec(fields)?.[1];
    if (target) sidecar.target = target.replace(/^["“](.*)["”]$/, '$1');
    if (round) sidecar.round = Number(round);
  } else sidecar.problems.push({ line, message: `This is a ${version} sidecar, and only v1 can be read.` });
}
