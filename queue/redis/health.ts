import type { Check } from '../../src/gate/store.ts';
import type { Connection } from './connection.ts';

/** Read from INFO, because hosted servers often forbid CONFIG. */
export async function checkRedis(connection: Connection): Promise<Check[]> {
  const info = await connection.use((client) => client.info().catch(() => ''));
  const field = (name: string): string | undefined => new RegExp(`^${name}:(\\S+)`, 'm').exec(info)?.[1];
  return [checkEviction(field('maxmemory_policy')), checkPersistence(field('aof_enabled'))];
}

function checkEviction(policy: string | undefined): Check {
  const name = 'store eviction';
  if (policy === 'noeviction') return { name, status: 'ok', detail: 'Redis never evicts keys.' };
  const detail = policy
    ? `Redis has maxmemory-policy ${policy}, so it would silently drop reviews. Set it to noeviction.`
    : 'Redis does not say whether it evicts keys. Make sure that maxmemory-policy is noeviction.';
  return { name, status: policy ? 'fail' : 'warn', detail };
}

function checkPersistence(appendOnly: string | undefined): Check {
  const name = 'store persistence';
  if (appendOnly === '1') return { name, status: 'ok', detail: 'Redis keeps an append-only file.' };
  const seen =
    appendOnly === '0'
      ? 'Redis keeps no append-only file, so a restart loses decisions.'
      : 'Redis does not say whether it persists.';
  return { name, status: 'warn', detail: `${seen} Set appendonly yes and appendfsync always.` };
}
