import type { Records } from '../../src/gate/store.ts';
import type { Connection } from './connection.ts';

export function redisRecords(connection: Connection): Records {
  const { prefix } = connection;
  const keyOf = (name: string): string => `${prefix}record:${name}`;
  return {
    get: async (key) => (await connection.use((client) => client.get(keyOf(key)))) ?? undefined,
    async put(key, value, { ttl, ifAbsent } = {}) {
      const expiry = ttl === undefined ? '' : Math.ceil(ttl);
      return (await connection.script<number>('putRecord', key, value, expiry, ifAbsent ? 'NX' : '')) === 1;
    },
    async delete(key) {
      await connection.script('deleteRecord', key);
    },
    list: (start) =>
      connection.use(async (client) => {
        const keys = await client.zrangebylex(`${prefix}records`, `[${start}`, `(${start}\u{10ffff}`);
        const records = await Promise.all(
          keys.map(async (key) => {
            const [value, ttl] = await Promise.all([client.get(keyOf(key)), client.pttl(keyOf(key))]);
            return value === null ? [] : [{ key, value, expiresAt: ttl < 0 ? undefined : Date.now() + ttl }];
          }),
        );
        return records.flat();
      }),
  };
}
