import { Cluster, type Redis, type RedisOptions } from 'ioredis';

/** A waiting client has no timeout, so a silent node holds it until it next asks the Cluster who its nodes are. */
const NODES_REFRESH = 30_000;

export type CreateCluster = (setting: {
  /** Whether the client waits for Redis for as long as it takes. */
  waits: boolean;
  retry(this: void, attempt: number): number | null;
  nodeOptions: Omit<RedisOptions, 'replyMapping'>;
}) => Cluster;

/**
 * Gives a function that makes clients for the Cluster of which `first` has reached one node. Each starts from all the
 * nodes, because a client that reconnects forgets the rest, and the one in the URL may be the one that failed.
 */
export async function joinCluster(first: Redis): Promise<CreateCluster> {
  const { host: seed, port: seedPort, username, password, tls } = first.options;
  const known = new Map([[`${seed}:${seedPort}`, { host: seed, port: seedPort }]]);
  for (const [, , ...nodes] of await first.cluster('SLOTS'))
    for (const [host, port] of nodes) if (host) known.set(`${host}:${port}`, { host, port });
  const login = { username, password, ...(tls && { tls }) };

  return ({ waits, retry, nodeOptions }) =>
    new Cluster([...known.values()], {
      clusterRetryStrategy: retry,
      enableOfflineQueue: waits,
      ...(waits && { slotsRefreshInterval: NODES_REFRESH }),
      // The host name is kept, for the certificate to be checked against.
      dnsLookup: (hostname, resolved) => resolved(null, hostname),
      redisOptions: { ...nodeOptions, ...login },
    });
}
