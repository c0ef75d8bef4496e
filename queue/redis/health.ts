import { StoreUnavailableError } from '../../src/gate/errors.ts';
import type { Check } from '../../src/gate/store.ts';
import { counted } from '../../src/gate/text/format.ts';
import { aclAdvice, FULL_ADVICE } from './advice.ts';
import type { Connection } from './connection.ts';

const MEGABYTE = 2 ** 20;
/** A command's own bytes count toward maxmemory, so Redis refuses a review while a small write still fits. */
const LEAST_ROOM = MEGABYTE;
const NEARLY_FULL = 0.8;

type Info = (field: string) => string | undefined;

/** Read from INFO, because hosted servers often forbid CONFIG. In a script, it reaches the gate's own Cluster node. */
export async function readInfo(connection: Connection): Promise<Info> {
  const info = connection.hasInfo ? await connection.script<string>('info') : '';
  return (field) => new RegExp(`^${field}:(\\S+)`, 'm').exec(info)?.[1];
}

/** A gate does not start on a Redis that fails one of these. */
export async function checkSetUp(connection: Connection): Promise<Check[]> {
  const [info, permissions] = await Promise.all([readInfo(connection), checkPermissions(connection)]);
  return [...permissions, checkEviction(info('maxmemory_policy')), checkPersistence(info('aof_enabled'))];
}

export async function checkRedis(connection: Connection): Promise<Check[]> {
  const info = await readInfo(connection);
  const setUp = await checkSetUp(connection);
  if (connection.hasInfo) return [...setUp, ...checkMemory(info), ...checkReplicas(info, connection)];
  const detail = `Redis refuses INFO, so the gate cannot tell whether it evicts reviews or is nearly full. ${aclAdvice('+info')}`;
  return [...setUp, { name: 'store permissions', status: 'fail', detail }];
}

export async function checkWritable(connection: Connection): Promise<void> {
  await connection.use((client) => client.set(`${connection.prefix}probe`, '', 'PX', 1000));
  const { used, limit } = memoryOf(await readInfo(connection));
  if (limit > 0 && limit - used < LEAST_ROOM)
    throw new StoreUnavailableError(`Redis at ${connection.where} is full. ${FULL_ADVICE}`);
}

async function checkPermissions(connection: Connection): Promise<Check[]> {
  const denied = await connection.script<string[]>('deniedCommands');
  if (denied.length === 0) return [];
  const needsChannel = denied.includes('publish') || denied.includes('subscribe');
  const rules = [...denied.map((name) => `+${name}`), ...(needsChannel ? [`&${connection.prefix}*`] : [])];
  const lacking = needsChannel ? "use the gate's pub/sub channel" : 'run commands that the gate needs';
  const detail = `The Redis user may not ${lacking}. ${aclAdvice(rules.join(' '))}`;
  return [{ name: 'store permissions', status: 'fail', detail }];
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

function memoryOf(info: Info): { used: number; limit: number } {
  const bytes = (field: string): number => Number(info(field) ?? 0);
  return { used: bytes('used_memory') - bytes('mem_not_counted_for_evict'), limit: bytes('maxmemory') };
}

function checkMemory(info: Info): Check[] {
  const { used, limit } = memoryOf(info);
  if (limit === 0) return [];
  const name = 'store memory';
  const seen = `Redis uses ${(used / MEGABYTE).toFixed(1)} of ${(limit / MEGABYTE).toFixed(1)} MB.`;
  return used < limit * NEARLY_FULL
    ? [{ name, status: 'ok', detail: seen }]
    : [{ name, status: 'warn', detail: `${seen} ${FULL_ADVICE}` }];
}

function checkReplicas(info: Info, { waitReplicas }: Connection): Check[] {
  const name = 'store replicas';
  const replicas = Number(info('connected_slaves') ?? 0);
  if (replicas === 0 || replicas < waitReplicas) return [];
  if (waitReplicas > 0)
    return [{ name, status: 'ok', detail: `Each answer waits for ${counted(waitReplicas, 'replica')}.` }];
  const detail = `Redis has ${counted(replicas, 'replica')}, and a failover can lose the latest decisions. Add waitReplicas=1 to REDIS_URL.`;
  return [{ name, status: 'warn', detail }];
}
