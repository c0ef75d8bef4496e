import { isIndented, readBody, sideMargin } from './entry-body.ts';
import { readEntry, type Entry } from './entry.ts';
import { isObjection, labelsObjection, namesObjection, readLabel, type Label } from './labels.ts';
import { readPieces, type Piece } from './lines.ts';
import { excerpt, type Complaints, type SidecarProblem } from './problem.ts';

export const MAX_SIDECAR_BYTES = 1024 * 1024;
export const MAX_ENTRIES = 500;

export interface Sidecar extends Complaints {
  /** From the header or the title, which are optional. */
  target?: string;
  round?: number;
  /** The SHA-256 of the text that the page showed. Only an exported sidecar has it. */
  textHash?: string;
  reviewer: string;
  entries: Entry[];
}

const REVIEWER = /^[\s#*_+-]*review(?:er|ed by)[\s*_]*[:：](.*)$/is;
const RULE = /^\s*(?:[-=*_]\s*){3,}$/;
const TITLE = /^review(?: feedback| of)?:? .*\.\w+$/i;
const TITLED_FILE = /^review feedback: `?([^\s`*]+\.[a-z]\w*)`?$/i;
const MAY_BE_MISSPELT =
  /\bb\d+\b|^\W*(?:blo|maj|rej|crit|must|veto|objection|do not|not approv|changes req)|\b(?:blocker|major|reject)/i;
const GIVE_HEADING = 'If it is one, give it a heading, such as "## BLOCKER b2".';

/** Reads a sidecar. Whatever looks like an objection becomes an entry, or is named with its line number. */
export function parseSidecar(text: string): Sidecar {
  const { pieces, problems, warnings } = readPieces(text);
  const sidecar: Sidecar = { reviewer: '', entries: [], problems, warnings };
  const sections: { label: Label; line: number; body: Piece[] }[] = [];
  const commented = new Set<number>();
  let startsParagraph = true;
  /** Set while the lines are a side of an edit. */
  let margin: string | undefined;

  for (const piece of pieces) {
    const { line, text: written } = piece;
    const section = sections.at(-1);
    if (piece.type === 'comment') {
      readHeader(piece, sidecar);
      commented.add(line);
      continue;
    }
    if (piece.type === 'fence') {
      if (section) section.body.push(piece);
      else warnings.push(leftOut(piece));
      [startsParagraph, margin] = [false, undefined];
      continue;
    }
    const current = section?.label;
    const isQuote = /^\s*>/.test(written);
    const reviewer = REVIEWER.exec(written)?.[1];
    const found: Label | undefined =
      isQuote || reviewer !== undefined
        ? undefined
        : readLabel(written, startsParagraph, Boolean(current?.level));
    const role: Role = found ? roleOf(found, current) : 'text';
    const isRule = RULE.test(written);
    startsParagraph = !written.trim() || role !== 'text' || reviewer !== undefined || isRule;

    const opensSide = current?.kind === 'EDIT' ? sideMargin(written) : undefined;
    const continuesSide = margin !== undefined && isIndented(written, margin);
    margin = opensSide ?? (continuesSide || /^\s*(?:[-+] |$)/.test(written) ? margin : undefined);
    if (continuesSide && (role === 'entry' || reviewer !== undefined)) {
      problems.push({
        line,
        message: 'This line could be part of the edit above. Unindent it, or fence the edit.',
      });
    } else if ((continuesSide || opensSide !== undefined) && commented.has(line)) {
      warnings.push({ line, message: 'An HTML comment is left out of this edit. To keep it, use a fence.' });
    }

    if (found && role === 'entry') {
      sections.push({ label: found, line, body: [] });
      margin = undefined;
      continue;
    }
    const mayHide = opensSide === undefined && !(isQuote && section) && !isObjection(current?.kind);
    if (mayHide && labelsObjection(written)) {
      problems.push({
        line,
        message: `${excerpt(written)} looks like an objection. ${GIVE_HEADING} If not, reword it.`,
      });
      section?.body.push(piece);
    } else if (reviewer !== undefined) readReviewer(reviewer, line, sidecar);
    else if (role === 'title') {
      const target = TITLED_FILE.exec(found?.rest ?? '')?.[1];
      if (target) sidecar.target ??= target;
    } else if (isRule && !continuesSide) continue;
    else if (section) {
      section.body.push(piece);
      if (mayHide && !continuesSide && namesObjection(written)) {
        warnings.push({
          line,
          message: `This is read as a remark, and not as an objection. ${GIVE_HEADING}`,
        });
      }
    } else if (isQuote) problems.push({ line, message: 'This quote is under no heading. Put one above it.' });
    else if (written.trim()) warnings.push(leftOut(piece));
  }
  sidecar.entries = sections.map(({ label, line, body }) =>
    readEntry(label, line, readBody(body, label.kind === 'EDIT', sidecar), problems),
  );
  return sidecar;
}

function leftOut({ line, text }: Piece): SidecarProblem {
  return { line, message: `This is under no heading, so it is left out: ${excerpt(text)}` };
}

type Role = 'entry' | 'title' | 'text';

function roleOf({ kind, level, block, rest, objects }: Label, current: Label | undefined): Role {
  if (kind) {
    const restatesHeading = level === 0 && current?.level && kind === current.kind && !block;
    return restatesHeading && isObjection(kind) ? 'text' : 'entry';
  }
  if (!current && (TITLE.test(rest) || TITLED_FILE.test(rest))) return 'title';
  if (level === 2 || objects || MAY_BE_MISSPELT.test(rest)) return 'entry';
  if (!current) return level === 1 ? 'title' : 'entry';
  return /^\p{Lu}{3,}$/u.test(rest) ? 'entry' : 'text';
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
