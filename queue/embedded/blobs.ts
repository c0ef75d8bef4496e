import type { Blobs } from '../../src/gate/content/attachments.ts';
import { BLOB_PIECE } from '../../src/gate/store.ts';
import { textOf, type Database } from './database.ts';

// `blobs` lists each review's attachments. Format 1 kept their base64 there, a copy for each review. Now a row holds
// this mark, and the bytes are in `pieces`, once for all reviews. That table is read only where there is a mark,
// because a store that no review has been written to since format 1 lacks it.
const SHARED = `'*'`;
const SCHEMA = [
  'CREATE TABLE IF NOT EXISTS pieces (sha256 TEXT NOT NULL, piece INTEGER NOT NULL, bytes BLOB NOT NULL, PRIMARY KEY (sha256, piece))',
  `CREATE INDEX IF NOT EXISTS blobs_by_sha256 ON blobs (sha256) WHERE base64 = ${SHARED}`,
];
/** A piece that is there already is written again only if it was damaged. */
const PUT_PIECE =
  'INSERT INTO pieces VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET bytes = excluded.bytes WHERE bytes IS NOT excluded.bytes';
const BASE64_PIECE = (BLOB_PIECE / 3) * 4;

export function putBlobs(database: Database, id: string, blobs: Blobs): void {
  if (blobs.size > 0) for (const sql of SCHEMA) database.run(sql);
  for (const [sha256, bytes] of blobs) {
    database.run(`INSERT OR IGNORE INTO blobs VALUES (?, ?, ${SHARED})`, id, sha256);
    for (let at = 0; at < bytes.length; at += BLOB_PIECE)
      database.run(PUT_PIECE, sha256, at / BLOB_PIECE, Buffer.from(bytes.subarray(at, at + BLOB_PIECE)));
  }
}

export const sharedBlobs = (database: Database, id: string): string[] =>
  database.column(`SELECT sha256 FROM blobs WHERE id = ? AND base64 = ${SHARED}`, id);

/** The bytes go with the last review that holds them. */
export function releaseBlobs(database: Database, id: string): void {
  const shared = sharedBlobs(database, id);
  database.run('DELETE FROM blobs WHERE id = ?', id);
  const isHeld = `EXISTS (SELECT 1 FROM blobs WHERE sha256 = ? AND base64 = ${SHARED})`;
  for (const sha256 of shared)
    database.run(`DELETE FROM pieces WHERE sha256 = ? AND NOT ${isHeld}`, sha256, sha256);
}

const joinPieces = (database: Database, where: string, ...values: (string | number)[]): Buffer =>
  Buffer.concat(
    database
      .column<ArrayBuffer>(`SELECT CAST(bytes AS BLOB) FROM pieces WHERE ${where} ORDER BY piece`, ...values)
      .map((piece) => Buffer.from(piece)),
  );

interface Row {
  sha256: string;
  shared: number;
  base64: ArrayBuffer | null;
}

export function readBlobs(database: Database, id: string): Blobs {
  const sql = `SELECT sha256, base64 = ${SHARED} AS shared, CAST(base64 AS BLOB) AS base64 FROM blobs WHERE id = ?`;
  return new Map(
    database
      .all<Row>(sql, id)
      .map(({ sha256, shared, base64 }) => [
        sha256,
        shared ? joinPieces(database, 'sha256 = ?', sha256) : Buffer.from(textOf(base64), 'base64'),
      ]),
  );
}

export function readPiece(database: Database, id: string, sha256: string, piece: number): Buffer | undefined {
  const [row] = database.all<Omit<Row, 'sha256'>>(
    `SELECT base64 = ${SHARED} AS shared, substr(CAST(base64 AS BLOB), ?, ?) AS base64 FROM blobs WHERE id = ? AND sha256 = ?`,
    piece * BASE64_PIECE + 1,
    BASE64_PIECE,
    id,
    sha256,
  );
  if (row?.shared) return joinPieces(database, 'sha256 = ? AND piece = ?', sha256, piece);
  return row && Buffer.from(textOf(row.base64), 'base64');
}
