import type { Records } from '../../src/gate/store.ts';
import type { Database } from './database.ts';

const LIVE = '(expires IS NULL OR expires > ?)';

// The driver cuts text at a NUL, so keys and values are stored as JSON.
const encode = (text: string): string => JSON.stringify(text);
const decode = (json: string): string => JSON.parse(json) as string;

export function embeddedRecords(database: Database): Records {
  return {
    async get(key) {
      const [value] = database.column<string>(
        `SELECT value FROM records WHERE key = ? AND ${LIVE}`,
        encode(key),
        Date.now(),
      );
      return value && decode(value);
    },
    put: async (key, value, { ttl, ifAbsent } = {}) =>
      database.transaction(() => {
        database.run('DELETE FROM records WHERE expires <= ?', Date.now());
        const sql = `INSERT OR ${ifAbsent ? 'IGNORE' : 'REPLACE'} INTO records VALUES (?, ?, ?)`;
        return database.run(sql, encode(key), encode(value), ttl === undefined ? null : Date.now() + ttl) > 0;
      }),
    async delete(key) {
      database.run('DELETE FROM records WHERE key = ?', encode(key));
    },
    async list(prefix) {
      const from = encode(prefix).slice(0, -1);
      return database
        .all<{ key: string; value: string; expires: number | null }>(
          `SELECT key, value, expires FROM records WHERE key >= ? AND key < ? AND ${LIVE} ORDER BY key`,
          from,
          `${from}\u{10ffff}`,
          Date.now(),
        )
        .map(({ key, value, expires }) => ({
          key: decode(key),
          value: decode(value),
          expiresAt: expires ?? undefined,
        }));
    },
  };
}

export function takeLease(database: Database, name: string, holder: string, ttl: number): boolean {
  if (ttl === 0) return database.run('DELETE FROM leases WHERE name = ? AND holder = ?', name, holder) > 0;
  const sql = `INSERT INTO leases VALUES (?, ?, ?) ON CONFLICT (name) DO UPDATE
    SET holder = excluded.holder, expires = excluded.expires WHERE holder = excluded.holder OR expires <= ?`;
  return database.run(sql, name, holder, Date.now() + ttl, Date.now()) > 0;
}
