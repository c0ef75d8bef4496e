import { join } from 'node:path';
import { Redis } from 'ioredis';
import Sqlite from 'libsql';
import type { GateConfig } from '../../src/index.ts';

/** Overwrites a review's state, its first event or a record, behind the gate's back. */
export async function damage(
  config: GateConfig,
  part: 'state' | 'event' | 'record',
  id: string,
  bytes: Buffer,
) {
  if (config.redisUrl) {
    const client = new Redis(config.redisUrl);
    const prefix = `{${config.namespace}}:`;
    if (part === 'event') await client.lset(`${prefix}a:${id}`, 0, bytes);
    else await client.set(`${prefix}${part === 'state' ? 'r' : 'record'}:${id}`, bytes);
    return client.disconnect();
  }
  const text = `CAST(x'${bytes.toString('hex')}' AS TEXT)`;
  const sqlite = new Sqlite(join(config.dataDir!, 'gate.db'));
  sqlite.exec(
    {
      state: `UPDATE reviews SET state = ${text} WHERE id = '${id}'`,
      event: `UPDATE entries SET entry = ${text} WHERE id = '${id}' AND seq = 1`,
      record: `UPDATE records SET value = ${text} WHERE key = '"${id}"'`,
    }[part],
  );
  sqlite.close();
}

export const GARBLED = Buffer.from('{"body": Private\xff\xfe', 'latin1');
