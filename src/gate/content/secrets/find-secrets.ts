import { oncePerText } from '../../text/cache.ts';
import { locateCredentials, PRIVATE_KEY, type Credential } from '../checks/credentials.ts';
import type { Json } from '../json.ts';
import { candidatesAmong, offsetsOf } from './search.ts';

/** The part of a credential that may be masked. Its `kind` has no article: "GitHub token". */
export interface Secret {
  kind: string;
  text: string;
}

/** Masking may search a text once for each secret, so their number is bounded. */
const MAX_SECRETS = 200;
const MIN_LENGTH = 8;

const TOKEN_RUN = /^[\w+!%./-]*[\w+!%/-]={0,2}(?![\w=])/;
const KEY_LINE = /(?:\r?\n|(?:\\r)?\\n)[ \t]*([A-Za-z0-9+/]*={0,2})(?=[\r\n]|\\[rn]|$)/g;

/**
 * The secrets of a draft, and of the `notes` that go with it. A mask must hide nothing that a reviewer has to judge, so
 * a secret is left out if the draft also uses it as something else. That goes for those of `earlier` rounds too.
 */
export function findSecrets(content: Json, notes: string[] = [], earlier: Secret[] = []): Secret[] {
  const texts = textsOf(content, '').map(({ text, key }) => ({ text, found: secretsIn(text, key) }));
  const inDraft = texts.flatMap(({ found }) => found);
  const inNotes = notes.flatMap((note) => secretsIn(note, ''));
  const kinds = new Map<string, string>();
  for (const { text, kind } of [...inDraft, ...inNotes, ...earlier])
    if (!kinds.has(text) && kinds.size < MAX_SECRETS) kinds.set(text, kind);

  const secrets = [...kinds].map(([text, kind]) => ({ kind, text }));
  if (secrets.length === 0) return [];
  const mayBeIn = candidatesAmong(secrets, ({ text }) => text);
  const isToken = oncePerText(hasOwnShape);
  const usedOtherwise = new Set(
    texts.flatMap(({ text, found }) => {
      const starts = new Set(found.map(({ at }) => at));
      return mayBeIn(text).filter((secret) =>
        offsetsOf(secret.text, text).some(
          (at) => !(starts.has(at) || isToken(secret.text)) || isInAddress(text, at, at + secret.text.length),
        ),
      );
    }),
  );
  return secrets.filter((secret) => !usedOtherwise.has(secret));
}

/** Every key and every string that is long enough to hold a secret. A string comes with the key that names it. */
function textsOf(value: Json, key: string): { text: string; key: string }[] {
  if (typeof value === 'string') return value.length < MIN_LENGTH ? [] : [{ text: value, key }];
  return Object.entries(value ?? {}).flatMap(([name, child]) => [
    ...textsOf(name, ''),
    ...textsOf(child, name),
  ]);
}

/** Such a token cannot also be an account number or the name of a database, so it is masked wherever it stands. */
const hasOwnShape = (secret: string): boolean =>
  locateCredentials(secret, '').some(({ guessed, text }) => !guessed && text === secret);

function secretsIn(text: string, path: string): (Secret & { at: number })[] {
  const credentials = locateCredentials(text, path);
  const keys = credentials.filter(({ kind }) => kind === PRIVATE_KEY);
  const keyParts = keys.flatMap(({ at }, index) => keyLines(text.slice(at, keys[index + 1]?.at), at));
  const tokens = credentials.filter(({ kind }) => kind !== PRIVATE_KEY).flatMap(tokenOf);
  return [...keyParts, ...tokens];
}

/** A guessed credential is masked only as far as its token characters go, so shell syntax after it stays in sight. */
function tokenOf({ kind, text: whole, at, guessed }: Credential): (Secret & { at: number })[] {
  const text = guessed ? (TOKEN_RUN.exec(whole)?.[0] ?? '') : whole;
  if (text.length < MIN_LENGTH || isProse(text) || (guessed && mayBePathOrHost(text))) return [];
  return [{ kind: guessed ? 'secret' : kind.replace(/^an? /, ''), text, at }];
}

/** The runs of base64 lines in a key block. Any other line in it stays in sight. */
function keyLines(fromHeader: string, offset: number): (Secret & { at: number })[] {
  const block = fromHeader.split('-----END', 1)[0] ?? '';
  const runs: { start: number; end: number }[] = [];
  for (const { 0: whole, 1: line = '', index } of block.matchAll(KEY_LINE)) {
    const last = runs.at(-1);
    const end = index + whole.length;
    const continues = last?.end === index;
    const isKeyData = /[a-z]/.test(line) && /[A-Z]/.test(line) && !isProse(line) && !hasFolderName(line);
    if (!isKeyData || line.length % 4 !== 0 || line.length < (continues ? 16 : 60)) continue;
    if (continues) last.end = end;
    else runs.push({ start: end - line.length, end });
  }
  return runs.map(({ start, end }) => ({
    kind: 'private key',
    text: block.slice(start, end),
    at: offset + start,
  }));
}

/** Three or more pronounceable words, joined by punctuation or in camel case, that make up most of the text. */
function isProse(text: string): boolean {
  const parts = text.split(/[^A-Za-z0-9]|(?<=[a-z])(?=[A-Z])/);
  const words = parts.filter(
    (part) =>
      /^(?:[A-Za-z][a-z]+|[A-Z]{2,})$/.test(part) &&
      /[aeiouy]/i.test(part) &&
      !/[^aeiouy]{4}|q[^u]/i.test(part),
  );
  return words.length >= 3 && words.join('').length >= 0.7 * parts.join('').length;
}

const hasFolderName = (text: string): boolean => /(?:^|\/)[A-Za-z][a-z]{3,}\/|\/[a-z]{4,}$/.test(text);

/** Only a long, random token may hold a slash or a dot, as base64 and signed tokens do. */
function mayBePathOrHost(text: string): boolean {
  if (text.includes('.')) return !/^[\w.-]+\.(?=[\w-]*\d)(?=[\w-]*[A-Z])[\w-]{20,}$/.test(text);
  return text.includes('/') && (text.length < 32 || !/[A-Z]/.test(text) || hasFolderName(text));
}

/** Whether this stretch is part of a host name or a mailbox. The user and password of a URL are neither. */
function isInAddress(text: string, start: number, end: number): boolean {
  const before = text.slice(Math.max(0, start - 300), start);
  const after = text.slice(end, end + 300);
  const inAuthority = /:\/\/[^\s/?#"'\\]*$/.test(before);
  if (inAuthority && /^[^\s/?#"'\\@]*@/.test(after)) return false;
  return (
    (inAuthority && !/[,;&|=]/.test(before.slice(before.lastIndexOf('://')))) ||
    /@[\w.-]*$/.test(before) ||
    /^(?:[\w.+-]*@|[\w-]*\.[A-Za-z]{2})/.test(after)
  );
}
