import { damagedRecord, unlessDamaged } from '../../src/gate/damage.ts';
import type { Records } from '../../src/gate/store.ts';
import type { Client, Connection } from './connection.ts';
import { wrongTypeAs } from './wrong-type.ts';

export function redisRecords(connection: Connection): Records {
  const { prefix } = connection;
  const keyOf = (name: string): string => `${prefix}record:${name}`;
  const read = (client: Client, name: string): Promise<string | null> =>
    wrongTypeAs(client.get(keyOf(name)), () => damagedRecord(name));
  return {
    get: async (key) => (await connection.use((client) => read(client, key))) ?? undefined,
    async put(key, value, { ttl, ifAbsent } = {}) {
      const expiry = ttl === undefined ? '' : Math.ceil(ttl);
      return (await connection.script<number>('putRecord', key, value, expiry, ifAbsent ? 'NX' : '')) === 1;
    },
    async delete(key) {
      await connection.script('deleteRecord', key);
    },
    list: (start, onDamaged) =>
      connection.use(async (client) => {
        const keys = await client.zrangebylex(`${prefix}records`, `[${start}`, `(${start}\u{10ffff}`);
        const records = await Promise.all(
          keys.map(async (key) => {
            const reading = read(client, key);
            const [value, ttl] = await Promise.all([
              onDamaged ? unlessDamaged(reading, () => onDamaged(key)) : reading,
              client.pttl(keyOf(key)),
            ]);
            return value == null ? [] : [{ key, value, expiresAt: ttl < 0 ? undefined : Date.now() + ttl }];
          }),
        );
        return records.flat();
      }),
  };
}
