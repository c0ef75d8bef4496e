import { appendFileSync, existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { decodeText, encodingOf } from '../../../gate/text/encoding.ts';
import { readBytes } from '../../read-input.ts';
import type { Project } from './project.ts';

const MAX_BYTES = 128 * 1024 * 1024;

type Parse<T> = (text: string, name: string) => T;

/** Parses bytes, or gives the `Error` that `verify` turns into a finding. */
export function decodeArtifact<T>(bytes: Uint8Array, name: string, parse: Parse<T>): T | Error {
  try {
    return parse(decodeText(bytes, name), name);
  } catch (error) {
    return error as Error;
  }
}

/** `undefined` when there is no such file. Errors name the path as given, so reports match across machines. */
export async function readArtifact<T>(
  project: Project,
  path: string,
  parse: Parse<T>,
): Promise<T | Error | undefined> {
  const file = resolve(project.root, path);
  try {
    return decodeArtifact(await readBytes(file, MAX_BYTES), path, parse);
  } catch (error) {
    const { cause, message } = error as Error & { cause?: NodeJS.ErrnoException };
    return cause?.code === 'ENOENT' ? undefined : new Error(message.replaceAll(file, path));
  }
}

/** Replaces the file in one step, so that no reader sees half a report. */
export function writeArtifact(project: Project, path: string, value: unknown): void {
  const file = resolve(project.root, path);
  const draft = `${file}.${process.pid}.json`;
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(draft, `${JSON.stringify(value, undefined, 2)}\n`, { flag: 'wx' });
  renameSync(draft, file);
}

/** Adds a line in one write, in the log's own encoding, and never onto the end of an unfinished line. */
export function appendRow(project: Project, path: string, row: unknown): void {
  const file = resolve(project.root, path);
  const before = existsSync(file) ? readFileSync(file) : Buffer.alloc(0);
  const encoding = encodingOf(before);
  const ended = /^$|[\r\n]$/.test(new TextDecoder(encoding).decode(before.subarray(-2)));
  const line = Buffer.from(
    `${ended ? '' : '\n'}${JSON.stringify(row)}\n`,
    encoding === 'utf-8' ? 'utf8' : 'utf16le',
  );
  mkdirSync(dirname(file), { recursive: true });
  appendFileSync(file, encoding === 'utf-16be' ? line.swap16() : line);
}
